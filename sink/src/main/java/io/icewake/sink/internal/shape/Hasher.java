package io.icewake.sink.internal.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.format.DateTimeFormatter;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Hashes the values of one column, on one thread. Replicas hold the results, so the bytes that
 * stand for a value must never change. They stay the same when its column is widened.
 */
public final class Hasher {
  private static final byte[] DIGITS = "0123456789abcdef".getBytes(UTF_8);
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS");
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS");
  private static final DateTimeFormatter NANOS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS");
  private static final Set<TypeID> FORMLESS =
      Set.of(TypeID.GEOMETRY, TypeID.GEOGRAPHY, TypeID.UNKNOWN);

  private final TypeID type;
  private final UnaryOperator<byte[]> digest;

  Hasher(Type type, Mask mask, @Nullable MaskKey key) {
    this.type = type.typeId();
    this.digest =
        mask == Mask.HMAC_SHA256 ? requireNonNull(key).newMac()::doFinal : sha256()::digest;
  }

  static boolean takes(Type type) {
    return type.isPrimitiveType() && !FORMLESS.contains(type.typeId());
  }

  /** The same for two types that give a value the same hash. */
  static String form(Type type) {
    return switch (type.typeId()) {
      case INTEGER -> "long";
      case FLOAT -> "double";
      case DECIMAL -> "scale " + ((Types.DecimalType) type).scale();
      default -> type.toString();
    };
  }

  /** Whether a value may be given as the bytes that Parquet stores. */
  public boolean takesBytes() {
    return type == TypeID.STRING || type == TypeID.BINARY || type == TypeID.FIXED;
  }

  /** The hexadecimal digits for a value in Iceberg's internal form. */
  public byte[] hash(Object value) {
    byte[] hash = digest.apply(value instanceof byte[] bytes ? bytes : bytes(value));
    byte[] digits = new byte[2 * hash.length];
    for (int i = 0; i < hash.length; i++) {
      digits[2 * i] = DIGITS[(hash[i] >> 4) & 0xF];
      digits[2 * i + 1] = DIGITS[hash[i] & 0xF];
    }
    return digits;
  }

  private byte[] bytes(Object value) {
    return switch (type) {
      case BINARY, FIXED -> ByteBuffers.toByteArray((ByteBuffer) value);
      // Java's text of a double differs between its releases.
      case FLOAT, DOUBLE ->
          ByteBuffer.allocate(Long.BYTES)
              .putLong(Double.doubleToLongBits(((Number) value).doubleValue()))
              .array();
      default -> text(value).getBytes(UTF_8);
    };
  }

  private String text(Object value) {
    return switch (type) {
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case DATE -> DateTimeUtil.dateFromDays((Integer) value).toString();
      case TIME -> TIME.format(DateTimeUtil.timeFromMicros((Long) value));
      case TIMESTAMP -> MICROS.format(DateTimeUtil.timestampFromMicros((Long) value));
      case TIMESTAMP_NANO -> NANOS.format(DateTimeUtil.timestampFromNanos((Long) value));
      default -> value.toString();
    };
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
