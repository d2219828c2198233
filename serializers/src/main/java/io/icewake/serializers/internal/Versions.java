package io.icewake.serializers.internal;

import java.security.CodeSource;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.FlinkVersion;
import org.apache.iceberg.IcebergBuild;
import org.jspecify.annotations.Nullable;

/**
 * The Flink and Iceberg that each set of jars is built for. Later releases of both pass the check,
 * within Flink's major version.
 */
public enum Versions {
  FLINK_2_1("2.1", "1.12", "flink/", "icewake-*"),
  FLINK_1_20("1.20", "1.11", "flink-1.20/", "icewake-*-flink-1.20");

  private static final Pattern NUMBER = Pattern.compile("^(\\d+)\\.(\\d+)");
  private static final Pattern RUNTIME_JAR =
      Pattern.compile("iceberg-flink-runtime-(\\d+\\.\\d+)-[^/]*$");

  private final String flink;
  private final String iceberg;
  private final String folder;
  private final String artifacts;

  Versions(String flink, String iceberg, String folder, String artifacts) {
    this.flink = flink;
    this.iceberg = iceberg;
    this.folder = folder;
    this.artifacts = artifacts;
  }

  /** One line with the cause and the remedy, if these jars do not fit what is around them. */
  public Optional<String> misfit() {
    return misfit(FlinkVersion.current().toString());
  }

  /** The same for a program that may have no Flink. */
  public Optional<String> misfitWithIceberg() {
    return misfit(flink);
  }

  /** What to run with, as a sentence. */
  public String remedy() {
    return "Use the jars in the tarball's %s folder (in Maven, io.icewake:%s), with iceberg-flink-runtime-%s-%s.0.jar as the only Iceberg runtime"
        .formatted(folder, artifacts, flink, iceberg);
  }

  private Optional<String> misfit(String flinkFound) {
    try {
      CodeSource jar = IcebergBuild.class.getProtectionDomain().getCodeSource();
      return misfit(flinkFound, IcebergBuild.version(), jar == null ? "" : "" + jar.getLocation());
    } catch (NoClassDefFoundError absent) {
      return misfit(flinkFound, null, "");
    }
  }

  Optional<String> misfit(String flinkFound, @Nullable String icebergFound, String icebergJar) {
    String found;
    Matcher runtime = RUNTIME_JAR.matcher(icebergJar);
    if (!runsOn(flinkFound)) {
      found = "this is Flink " + flinkFound;
    } else if (icebergFound == null) {
      found = "Iceberg is not on the class path";
    } else if (runtime.find() && number(runtime.group(1))[0] != number(flink)[0]) {
      found = "the class path has " + runtime.group();
    } else if (isBefore(icebergFound, iceberg)) {
      found = "this is Iceberg " + icebergFound;
    } else {
      return Optional.empty();
    }
    return Optional.of(
        "Cannot start: these Icewake jars are for Flink %s with Iceberg %s, and %s. %s"
            .formatted(
                flink,
                iceberg,
                found,
                Stream.of(values())
                    .filter(versions -> versions.runsOn(flinkFound))
                    .map(Versions::remedy)
                    .findFirst()
                    .orElse(
                        "Run on Flink 2.1 with the jars in the tarball's flink/ folder, or on 1.20"
                            + " with those in flink-1.20/")));
  }

  private boolean runsOn(String flinkFound) {
    return number(flinkFound)[0] == number(flink)[0] && !isBefore(flinkFound, flink);
  }

  /** Iceberg knows no version of its own in a jar that was shaded without its resources. */
  private static boolean isBefore(String version, String least) {
    return NUMBER.matcher(version).find() && Arrays.compare(number(version), number(least)) < 0;
  }

  private static int[] number(String version) {
    Matcher number = NUMBER.matcher(version);
    return number.find()
        ? new int[] {Integer.parseInt(number.group(1)), Integer.parseInt(number.group(2))}
        : new int[2];
  }
}
