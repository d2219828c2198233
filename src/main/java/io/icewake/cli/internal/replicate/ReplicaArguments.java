package io.icewake.cli.internal.replicate;

import io.icewake.sink.internal.filter.Where;
import io.icewake.sink.internal.replica.Mode;
import io.icewake.sink.internal.replica.ReplicaOptions;
import io.icewake.sink.internal.replica.ReplicaOptions.EqualityDeletes;
import io.icewake.sink.internal.replica.ReplicaOptions.OnSchemaChange;
import io.icewake.source.internal.base.Refusal;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a replica holds. */
final class ReplicaArguments {
  enum ModeChoice {
    AUTO,
    FILES,
    ROWS
  }

  enum Format {
    PARQUET,
    ORC,
    AVRO
  }

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description =
          "files copies files, rows rewrites rows by key. auto, the default, is files unless an option or the target needs rows.")
  ModeChoice mode = ModeChoice.AUTO;

  @Option(
      names = "--key",
      paramLabel = "A,B",
      description = "Rows mode: the columns that identify a row. Default: the identifier fields.")
  @Nullable List<String> key;

  @Option(
      names = "--where",
      paramLabel = "EXPR",
      description = "Rows mode: keep only the rows that match, as in \"region = 'eu'\".")
  @Nullable String where;

  @Option(
      names = "--columns",
      paramLabel = "A,B",
      description = "Rows mode: keep only these columns.")
  @Nullable List<String> columns;

  @Option(
      names = "--partition-by",
      paramLabel = "SPEC",
      description = "Rows mode: the target's partitioning, as in 'day(ts), bucket(16, id)'.")
  @Nullable String partitionBy;

  @Option(
      names = "--file-format",
      paramLabel = "FORMAT",
      description = "Rows mode: parquet, orc or avro.")
  @Nullable Format fileFormat;

  @Option(
      names = "--read-compactions",
      description =
          "Rows mode: read the source's compactions instead of trusting that they changed no row.")
  boolean readCompactions;

  @Option(
      names = "--equality-deletes",
      paramLabel = "WAY",
      description = "Files mode: keep them (default), or resolve them into position deletes.")
  @Nullable EqualityDeletes equalityDeletes;

  @Option(
      names = "--format-version",
      paramLabel = "N",
      description = "The target's table format: 2, or 3 for deletion vectors.")
  @Nullable Integer formatVersion;

  @Option(
      names = "--on-schema-change",
      paramLabel = "HOW",
      description = "evolve the target (default), or fail.")
  OnSchemaChange onSchemaChange = OnSchemaChange.EVOLVE;

  @Option(
      names = "--branch",
      paramLabel = "NAME",
      description = "Follow this branch instead of main.")
  @Nullable String branch;

  @Option(
      names = "--to-snapshot",
      paramLabel = "ID",
      description = "Stop when the target equals this snapshot.")
  @Nullable Long toSnapshot;

  @Option(
      names = "--pin",
      paramLabel = "NAME",
      description = "Keep tags on the source, so that expiry cannot take the replica's position.")
  @Nullable String pin;

  @Option(
      names = "--resync",
      description = "First make the target equal to the source in one commit, whatever it holds.")
  boolean resync;

  @Option(
      names = "--expire-snapshots",
      negatable = true,
      description =
          "Expire the target's snapshots by its own retention properties. Default: only if Icewake created it.")
  @Nullable Boolean expireSnapshots;

  ReplicaOptions options() {
    return ReplicaOptions.builder()
        .mode(mode == ModeChoice.AUTO ? null : Mode.valueOf(mode.name()))
        .key(names("--key", key))
        .filter(where == null ? null : Where.parse(where))
        .columns(names("--columns", columns))
        .partitionBy(partitionBy)
        .fileFormat(fileFormat == null ? null : FileFormat.valueOf(fileFormat.name()))
        .neverSkip(readCompactions)
        .equalityDeletes(equalityDeletes)
        .formatVersion(formatVersion)
        .onSchemaChange(onSchemaChange)
        .branch(name("--branch", branch))
        .toSnapshotId(toSnapshot)
        .pin(name("--pin", pin))
        .resync(resync)
        .expireSnapshots(expireSnapshots)
        .build();
  }

  /** The names in an option that takes commas and may be repeated. */
  static List<String> names(String option, @Nullable List<String> typed) {
    if (typed == null) {
      return List.of();
    }
    List<String> names =
        typed.stream()
            .flatMap(value -> Arrays.stream(value.split(",", -1)))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList();
    if (names.isEmpty()) {
      throw empty(option);
    }
    return names;
  }

  private static @Nullable String name(String option, @Nullable String typed) {
    if (typed != null && typed.isBlank()) {
      throw empty(option);
    }
    return typed == null ? null : typed.strip();
  }

  private static Refusal empty(String option) {
    return new Refusal("Cannot use an empty %s: give a name, or leave the option out", option);
  }
}
