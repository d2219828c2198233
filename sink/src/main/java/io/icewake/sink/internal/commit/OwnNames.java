package io.icewake.sink.internal.commit;

import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;

/**
 * Every file that Icewake writes for a table has that table's tag in its name. So a leftover is
 * told from another writer's file, and from that of another replica in the same folder.
 */
public record OwnNames(String tag) {
  private static final int TAG_LENGTH = 12;
  private static final Pattern RANDOM_PART =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  public static OwnNames of(TableMetadata table) {
    return new OwnNames("iw" + hash(String.valueOf(table.uuid())).substring(0, TAG_LENGTH));
  }

  /** 32 hexadecimal digits. Names that replicas store are made of it. */
  public static String hash(String text) {
    return hash(text.getBytes(StandardCharsets.UTF_8));
  }

  public static String hash(byte[] bytes) {
    return UUID.nameUUIDFromBytes(bytes).toString().replace("-", "");
  }

  public static String fileName(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /** A part of a name that no other file has. */
  public String unique() {
    return tag + "-" + UUID.randomUUID();
  }

  public boolean owns(String location) {
    return fileName(location).contains(tag + "-");
  }

  /** A name that Iceberg chose for a manifest or a list, with the tag. */
  String tagged(String fileName) {
    return RANDOM_PART.matcher(fileName).replaceFirst(tag + "-$0");
  }
}
