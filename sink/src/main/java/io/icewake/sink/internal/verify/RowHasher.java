package io.icewake.sink.internal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.StructProjection;
import org.jspecify.annotations.Nullable;

/** Turns rows in the target's layout, and their keys, into hashes and text. For one thread. */
final class RowHasher {
  private final StructType layout;
  private final StructType keyLayout;
  private final StructProjection key;
  private final MessageDigest sha;
  private ByteBuffer bytes = ByteBuffer.allocate(256);

  /** 128 bits: one half chooses a bucket, and the other is added to it. */
  record Hash(long high, long low) {}

  RowHasher(Schema layout, List<Integer> keyIds) {
    Schema keySchema = TypeUtil.select(layout, Set.copyOf(keyIds));
    this.layout = layout.asStruct();
    this.keyLayout = keySchema.asStruct();
    this.key = StructProjection.create(layout, keySchema);
    try {
      this.sha = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  String rowText(StructLike row) {
    return RowText.of(layout, row);
  }

  String keyText(StructLike row) {
    return RowText.of(keyLayout, key.wrap(row));
  }

  /** Equal exactly when the texts are. */
  Hash rowHash(StructLike row) {
    return hash(layout, row);
  }

  /** A lone integer is its own. */
  long keyHash(StructLike row) {
    StructLike values = key.wrap(row);
    Object first = keyLayout.fields().size() == 1 ? values.get(0, Object.class) : null;
    // The factor is odd, so no two products are equal, and it spreads ids that share their last
    // bits.
    return first instanceof Long || first instanceof Integer
        ? Long.reverseBytes(((Number) first).longValue() * 0x9E3779B97F4A7C15L)
        : hash(keyLayout, values).low();
  }

  private Hash hash(StructType type, StructLike row) {
    bytes.clear();
    List<NestedField> fields = type.fields();
    for (int i = 0; i < fields.size(); i++) {
      add(fields.get(i).type(), row.get(i, Object.class));
    }
    sha.update(bytes.flip());
    ByteBuffer digest = ByteBuffer.wrap(sha.digest());
    return new Hash(digest.getLong(), digest.getLong());
  }

  /** The usual values are spared the way through text. A first byte tells which form follows. */
  private void add(Type type, @Nullable Object value) {
    if (value == null) {
      room(1).put((byte) 0);
    } else if (type.typeId() == TypeID.LONG || type.typeId() == TypeID.INTEGER) {
      room(9).put((byte) 1).putLong(((Number) value).longValue());
    } else if (type.typeId() == TypeID.DOUBLE) {
      room(9).put((byte) 2).putLong(Double.doubleToLongBits(((Number) value).doubleValue()));
    } else if (value instanceof OffsetDateTime time) {
      room(13).put((byte) 3).putLong(time.toEpochSecond()).putInt(time.getNano());
    } else if (value instanceof LocalDateTime time) {
      add(type, time.atOffset(ZoneOffset.UTC));
    } else {
      byte[] text =
          (type.typeId() == TypeID.STRING ? value.toString() : RowText.of(type, value))
              .getBytes(UTF_8);
      room(5 + text.length).put((byte) 4).putInt(text.length).put(text);
    }
  }

  private ByteBuffer room(int length) {
    if (bytes.remaining() < length) {
      bytes =
          ByteBuffer.allocate(bytes.position() + length + bytes.capacity() / 2).put(bytes.flip());
    }
    return bytes;
  }
}
