package io.icewake.sink.internal.table;

import static io.icewake.sink.internal.options.ReplicaOptions.TARGET_LOCATION;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Secrets;
import io.icewake.source.internal.table.BucketPaths;
import io.icewake.source.internal.table.Locations;
import java.util.Optional;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** The locations of tables in catalogs. */
public final class TargetLocations {
  private TargetLocations() {}

  public static boolean areSame(String one, String other) {
    return comparable(one).equals(comparable(other));
  }

  /** Whether they are the same, or one lies inside the other. */
  public static boolean overlap(String one, String other) {
    String first = comparable(one);
    String second = comparable(other);
    return first.startsWith(second) || second.startsWith(first);
  }

  public static String shown(String location) {
    return Secrets.none().redact(location);
  }

  static @Nullable String resolve(@Nullable String typed) {
    if (typed == null) {
      return null;
    } else if (typed.strip().matches("([\\w+.-]+:/*)?")) {
      throw new Refusal(
          "Cannot use %s: give a folder, as in s3://bucket/path", TARGET_LOCATION.as(typed));
    }
    return Locations.resolveWithScheme(checked(typed.strip()));
  }

  /** A catalog allows names that would lead out of a folder. */
  static boolean isFolderName(String name) {
    return !name.isEmpty() && !name.contains("/") && !name.startsWith(".");
  }

  static String below(String folder, String table) {
    if (!isFolderName(table)) {
      throw new Refusal(
          "Cannot make a folder named %s in %s: replicate the table on its own, with %s",
          table, shown(folder), TARGET_LOCATION);
    }
    return checked(LocationUtil.stripTrailingSlash(folder) + "/" + table);
  }

  static void refuseFlaw(Optional<String> flaw) {
    if (flaw.isPresent()) {
      throw new Refusal(
          "Cannot create a table at %s. Give another %s", flaw.get(), TARGET_LOCATION);
    }
  }

  private static String checked(String location) {
    refuseFlaw(BucketPaths.flawOf(location));
    return location;
  }

  /** Hadoop's names for S3 as its own. */
  static String withPlainScheme(String location) {
    return location.replaceFirst("^s3[an]://", "s3://");
  }

  /** For a target that is not created through a catalog. */
  static void refuseAny(@Nullable String location, String target) {
    if (location != null) {
      throw new Refusal(
          "Cannot use %s with %s: it is for a target in a catalog, and not for a folder or a TableLoader. Leave it out",
          TARGET_LOCATION, target);
    }
  }

  private static String comparable(String location) {
    return withPlainScheme(Locations.resolve(location)).replaceFirst("/*$", "/");
  }
}
