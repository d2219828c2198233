package io.icewake.sink.internal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.icewake.sink.internal.shape.Mask;
import io.icewake.source.internal.base.Refusal;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;

/** The hashes that the manual promises, worked out from generic records. For one thread. */
final class ExpectedMask {
  private static final String HMAC = "HmacSHA256";

  private final Type type;
  private final UnaryOperator<byte[]> digest;

  ExpectedMask(Mask mask, Type type, ExpectedRows claim) {
    this.type = type;
    try {
      this.digest =
          mask == Mask.SHA256 ? MessageDigest.getInstance("SHA-256")::digest : mac(claim)::doFinal;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  String of(Object value) {
    return HexFormat.of().formatHex(digest.apply(bytes(value)));
  }

  private byte[] bytes(Object value) {
    if (value instanceof byte[] bytes) {
      return bytes;
    } else if (value instanceof ByteBuffer buffer) {
      return ByteBuffers.toByteArray(buffer);
    } else if (value instanceof Float || value instanceof Double) {
      return HexFormat.of()
          .parseHex("%016x".formatted(Double.doubleToLongBits(((Number) value).doubleValue())));
    }
    return text(value).getBytes(UTF_8);
  }

  private String text(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof OffsetDateTime zoned) {
      return text(zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime());
    } else if (value instanceof LocalDateTime moment) {
      return moment.toLocalDate() + "T" + text(moment.toLocalTime());
    } else if (value instanceof LocalTime time) {
      String nanos =
          String.format(
              Locale.ROOT,
              "%02d:%02d:%02d.%09d",
              time.getHour(),
              time.getMinute(),
              time.getSecond(),
              time.getNano());
      return type.typeId() == Type.TypeID.TIMESTAMP_NANO
          ? nanos
          : nanos.substring(0, nanos.length() - 3);
    }
    return value.toString();
  }

  private static Mac mac(ExpectedRows claim) throws GeneralSecurityException {
    String variable = claim.marker().getOrDefault("icewake.mask-key-env", "");
    String key = requireNonNullElse(System.getenv(variable), "");
    Mac mac = Mac.getInstance(HMAC);
    if (!key.isEmpty()) {
      mac.init(new SecretKeySpec(key.getBytes(UTF_8), HMAC));
    }
    if (key.isEmpty()
        || !HexFormat.of()
            .formatHex(mac.doFinal("icewake.mask-key".getBytes(UTF_8)))
            .startsWith(claim.marker().getOrDefault("icewake.mask-key-fingerprint", ""))) {
      throw new Refusal(
          "Cannot verify %s: %s %s. Set it to the key that the replica was masked with",
          claim.target().name(), variable, key.isEmpty() ? "is not set" : "holds another key");
    }
    return mac;
  }
}
