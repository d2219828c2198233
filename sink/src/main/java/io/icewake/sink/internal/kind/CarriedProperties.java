package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.source.internal.base.Secrets;
import io.icewake.source.internal.table.CatalogService;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Carries table properties from the source when they appear, change or go there. A value that the
 * target's owner has set stays until then.
 */
public final class CarriedProperties {
  /** A hash of each property that the source had when it was last followed. */
  public static final String SEEN = "icewake.source.properties";

  /** Set where the user chose the file format, which the source's then does not change. */
  public static final String OWN_FILE_FORMAT = "icewake.own-file-format";

  /** Names of locations, and of what describes the source rather than its contents. */
  private static final Pattern LOCAL_NAME =
      Pattern.compile(
          "location|(?<!partitioned-)path|endpoint|\\bur[il]s?\\b"
              + "|^(icewake|encryption|gc|commit\\.retry|engine|nessie|iceberg\\.catalog|schema\\.name-mapping|flink\\.(job|max|operator))\\b"
              + "|^(table_type|storage_handler|external|external\\.table\\.purge)$",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern LOCAL_VALUE =
      Pattern.compile("://|^/|^(file|jdbc|arn):", Pattern.CASE_INSENSITIVE);

  /** How files are written and read. Any other property may tell of columns or rows. */
  private static final Pattern SETTING =
      Pattern.compile(
          "(read\\.(split|parquet|orc)|commit\\.manifest|history\\.expire"
              + "|write\\.(parquet|orc|avro|delete|metadata|manifest|object-storage|format|target-file-size-bytes))\\b.*");

  private CarriedProperties() {}

  public static void follow(TableMetadata source, StagedOperations target) {
    TableMetadata now = target.current();
    Layout.replaceProperties(target, after(source, now.properties(), now.location(), now.schema()));
  }

  /** The same for a target that must tell nothing of what it leaves out. */
  static void followSettings(TableMetadata source, StagedOperations target) {
    TableMetadata now = target.current();
    Layout.replaceProperties(
        target,
        after(source, now.properties(), now.location(), now.schema(), SETTING.asMatchPredicate()));
  }

  /** All the properties of a target that has followed the source's. */
  public static Map<String, String> after(
      TableMetadata source, Map<String, String> before, String location, Schema columns) {
    return after(source, before, location, columns, name -> true);
  }

  private static Map<String, String> after(
      TableMetadata source,
      Map<String, String> before,
      String location,
      Schema columns,
      Predicate<String> wanted) {
    Set<String> seen = seen(before);
    Map<String, String> carried = new HashMap<>(source.properties());
    carried
        .entrySet()
        .removeIf(
            each ->
                !wanted.test(each.getKey())
                    || !isCarried(each.getKey(), each.getValue(), source, location, columns));
    Map<String, String> after = new HashMap<>(before);
    after
        .entrySet()
        .removeIf(
            each ->
                !carried.containsKey(each.getKey())
                    && !isOwn(each.getKey(), before)
                    && seen.contains(hash(each.getKey(), each.getValue())));
    Set<String> hashes = new TreeSet<>();
    carried.forEach(
        (name, value) -> {
          hashes.add(hash(name, value));
          if (!seen.contains(hash(name, value)) && !isOwn(name, before)) {
            after.put(name, value);
          }
        });
    after.put(SEEN, hashes.isEmpty() ? "none" : String.join(",", hashes));
    return after;
  }

  /** Whether it is no secret, no location, and not about the place that it was set in. */
  public static boolean isPortable(String name, String value) {
    return !Secrets.mayBeSecret(name, value)
        && !LOCAL_NAME.matcher(name).find()
        && !LOCAL_VALUE.matcher(value).find();
  }

  /** Whether a target has the property's value from its source. */
  public static boolean isFromSource(Map<String, String> target, String name) {
    return seen(target).contains(hash(name, target.getOrDefault(name, "")));
  }

  private static Set<String> seen(Map<String, String> target) {
    return Set.copyOf(Arrays.asList(target.getOrDefault(SEEN, "").split(",", -1)));
  }

  private static boolean isCarried(
      String name, String value, TableMetadata source, String location, Schema columns) {
    return !TableProperties.RESERVED_PROPERTIES.contains(name)
        && isPortable(name, value)
        && !(name.startsWith("history.expire.") && CatalogService.isInS3Tables(location))
        && WriteSettings.suit(name, source.properties(), columns);
  }

  private static boolean isOwn(String name, Map<String, String> target) {
    return name.equals(TableProperties.DEFAULT_FILE_FORMAT)
        && PropertyUtil.propertyAsBoolean(target, OWN_FILE_FORMAT, false);
  }

  private static String hash(String name, String value) {
    return UUID.nameUUIDFromBytes((name + "=" + value).getBytes(StandardCharsets.UTF_8))
        .toString()
        .substring(0, 8);
  }
}
