package io.icewake.sink.internal.schema;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;

/** Tells the table properties that Iceberg's Java library would fail on, on a given replica. */
final class WriteSettings {
  private static final Pattern OF_A_COLUMN = Pattern.compile("write\\..*?\\.column\\.(.+)");
  private static final Pattern ICEBERGS = Pattern.compile("(write|read|commit|history)\\..*");

  /** The form that a value must have, by the end of its property's name. */
  private static final Map<Pattern, Pattern> FORMS =
      Map.of(
          Pattern.compile("parquet\\.compression-codec$"),
              values("uncompressed|snappy|gzip|zstd|lz4_raw"),
          Pattern.compile("(avro|manifest)\\.compression-codec$"),
              values("uncompressed|snappy|gzip|zstd"),
          Pattern.compile("orc\\.compression-codec$"), values("none|zlib|snappy|lzo|lz4|zstd"),
          Pattern.compile("orc\\.compression-strategy$"), values("speed|compression"),
          Pattern.compile("metadata\\.compression-codec$"), values("none|gzip"),
          Pattern.compile("format\\.default$"), values("parquet|orc|avro"),
          Pattern.compile("page-version$"), values("v1|v2"),
          Pattern.compile("[.-]fpp(\\.column\\..*)?$"), values("0?\\.\\d+|\\d(\\.\\d+)?e-\\d+"),
          Pattern.compile(
                  "(target-file-size-bytes|manifest\\.target-size-bytes|(stripe|block)-size-bytes|target-size|file-cost|-ms|-ndv\\.column\\..*)$"),
              values("0|[1-9]\\d{0,17}|[1-8]\\d{18}|" + Long.MAX_VALUE),
          Pattern.compile(
                  "((group|page|dict)-size-bytes|max-bytes|(batch|buffer)-size|-limit|-count|-max|-retries|-to-merge|-to-keep|-lookback|-defaults)$"),
              values("\\d{1,9}|1\\d{9}|" + Integer.MAX_VALUE));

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
        || FORMS.entrySet().stream()
            .allMatch(
                form ->
                    !form.getKey().matcher(name).find()
                        || form.getValue().matcher(value).matches());
  }

  /** A level belongs to its codec, and Parquet's gzip takes names for levels. */
  private static boolean suitsCodec(String name, String level, Map<String, String> properties) {
    String codec = properties.getOrDefault(name.replace("-level", "-codec"), "gzip");
    return codec.equalsIgnoreCase("zstd")
        ? level.matches("-?\\d{1,2}")
        : codec.equalsIgnoreCase("gzip") && !name.contains("parquet") && level.matches("\\d");
  }

  private static Pattern values(String form) {
    return Pattern.compile(form, Pattern.CASE_INSENSITIVE);
  }
}
