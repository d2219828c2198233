package io.icewake.sink.internal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.StructProjection;

/** Turns rows in the target's layout, and their keys, into text and hashes. For one thread. */
final class RowHasher {
  private final RowText rowText;
  private final RowText keyText;
  private final StructProjection key;
  private final MessageDigest sha;

  /** 128 bits: one half chooses a bucket, and the other is added to it. */
  record Hash(long high, long low) {}

  RowHasher(Schema layout, List<Integer> keyIds) {
    Schema keySchema = TypeUtil.select(layout, Set.copyOf(keyIds));
    this.rowText = new RowText(layout);
    this.keyText = new RowText(keySchema);
    this.key = StructProjection.create(layout, keySchema);
    try {
      this.sha = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  String row(StructLike row) {
    return rowText.of(row);
  }

  String key(StructLike row) {
    return keyText.of(key.wrap(row));
  }

  Hash hash(String text) {
    ByteBuffer digest = ByteBuffer.wrap(sha.digest(text.getBytes(UTF_8)));
    return new Hash(digest.getLong(), digest.getLong());
  }
}
