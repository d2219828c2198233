package io.icewake.sink.internal.kind;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;

/** Tells the table properties that Iceberg's Java library would fail on, on a given replica. */
final class WriteSettings {
  private static final Pattern OF_A_COLUMN = Pattern.compile("write\\..*?\\.column\\.(.+)");
  private static final Pattern ICEBERGS = Pattern.compile("(write|read|commit|history)\\..*");

  private static final String POSITIVE_INT = "[1-9]\\d{0,8}|1\\d{9}|" + Integer.MAX_VALUE;
  private static final String POSITIVE_LONG = "[1-9]\\d{0,17}|[1-8]\\d{18}|" + Long.MAX_VALUE;
  private static final List<Form> FORMS =
      List.of(
          Form.of("parquet\\.compression-codec", "uncompressed|snappy|gzip|zstd|lz4_raw"),
          Form.of("(avro|manifest)\\.compression-codec", "uncompressed|snappy|gzip|zstd"),
          Form.of("orc\\.compression-codec", "none|zlib|snappy|lzo|lz4|zstd"),
          Form.of("orc\\.compression-strategy", "speed|compression"),
          Form.of("metadata\\.compression-codec", "none|gzip"),
          Form.of("format\\.default", "parquet|orc|avro"),
          Form.of("page-version", "v1|v2"),
          Form.of("[.-]fpp(\\.column\\..*)?", "0?\\.\\d+|\\d(\\.\\d+)?e-\\d+"),
          Form.of(
              "target-file-size-bytes|manifest\\.target-size-bytes|(stripe|block)-size-bytes|target-size|file-cost|-ms|-ndv\\.column\\..*",
              "0|" + POSITIVE_LONG),
          Form.of(
              "(group|page|dict)-size-bytes|max-bytes|(batch|buffer)-size|-limit|-record-count|-lookback",
              POSITIVE_INT),
          Form.of("-count|-max|-retries|-to-merge|-to-keep|-defaults", "0|" + POSITIVE_INT));

  /** The values that a property may have, by the end of its name. */
  private record Form(Pattern names, Pattern values) {
    static Form of(String endings, String values) {
      return new Form(
          Pattern.compile("(" + endings + ")$"), Pattern.compile(values, Pattern.CASE_INSENSITIVE));
    }

    boolean allows(String name, String value) {
      return !names.matcher(name).find() || values.matcher(value).matches();
    }
  }

  private WriteSettings() {}

  /** Whether one of the source's properties can be set on a replica with these columns. */
  static boolean suit(String name, Map<String, String> properties, Schema columns) {
    String value = requireNonNull(properties.get(name));
    Matcher column = OF_A_COLUMN.matcher(name);
    if (column.matches() && columns.findField(column.group(1)) == null) {
      return false;
    } else if (name.equals(TableProperties.ORC_BLOOM_FILTER_COLUMNS)) {
      return Pattern.compile(",")
          .splitAsStream(value)
          .allMatch(each -> each.isBlank() || columns.findField(each.strip()) != null);
    } else if (name.startsWith("write.") && name.endsWith("compression-level")) {
      return suitsCodec(name, value, properties);
    }
    return !ICEBERGS.matcher(name).matches()
        || FORMS.stream().allMatch(form -> form.allows(name, value));
  }

  /** A level belongs to its codec, and Parquet's gzip takes names for levels. */
  private static boolean suitsCodec(String name, String level, Map<String, String> properties) {
    String codec = properties.getOrDefault(name.replace("-level", "-codec"), "gzip");
    return codec.equalsIgnoreCase("zstd")
        ? level.matches("-?\\d{1,2}")
        : codec.equalsIgnoreCase("gzip") && !name.contains("parquet") && level.matches("\\d");
  }
}
