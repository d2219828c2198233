package io.icewake.sink.internal.options;

import io.icewake.sink.internal.filter.RowFilter;
import io.icewake.sink.internal.filter.Where;
import io.icewake.sink.internal.shape.ColumnList;
import io.icewake.sink.internal.shape.MaskKey;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.OptionType;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Rates;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.keys.IndexSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;

/**
 * The options of a replication. Flags, the config file's keys and the marker come from this list.
 */
public final class ReplicaOptions {
  public static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(10);
  public static final Duration DEFAULT_STALL_TIMEOUT = Duration.ofMinutes(5);
  public static final int DEFAULT_COMPACT_COMMITS = 100;
  public static final Duration DEFAULT_COMPACT_INTERVAL = Duration.ofHours(1);

  private static final int MOST_REQUESTS = 1024;
  private static final long LEAST_BANDWIDTH = 1000;

  /** Comes before the options, which add themselves to it. */
  private static final List<OptionDef<?>> ALL = new ArrayList<>();

  public static final OptionDef<Boolean> ONCE =
      add(
          OptionDef.of("once", OptionType.SWITCH, "Stop when the target has caught up.")
              .method("once"));
  public static final OptionDef<Duration> INTERVAL =
      add(
          OptionDef.of(
                  "interval", OptionType.TIME, "How often to look for new commits. Default: 10s.")
              .method("interval"));
  public static final OptionDef<String> MODE =
      add(
          OptionDef.of(
                  "mode",
                  OptionType.oneOf(
                      Stream.concat(Stream.of("auto"), Stream.of(Mode.values()).map(Mode::toString))
                          .toList()),
                  "files copies or reshapes files, rows rewrites rows by key, mirror keeps the whole history. auto, the default, is files unless an option or the target needs another.")
              .method("files", "filesMode")
              .method("rows", "rowsMode")
              .method("mirror", "mirrorMode")
              .remembered("icewake.mode"));
  public static final OptionDef<List<String>> KEY =
      add(
          OptionDef.of(
                  "key",
                  OptionType.names("A,B"),
                  "Rows mode: the columns that identify a row. Default: the identifier fields.")
              .method("key")
              .remembered("icewake.key"));
  public static final OptionDef<RowFilter> WHERE = add(Where.OPTION);
  public static final OptionDef<List<String>> COLUMNS = add(ColumnList.OPTION);
  public static final OptionDef<String> MASK_KEY_ENV = add(MaskKey.OPTION);
  public static final OptionDef<String> PARTITION_BY =
      add(
          OptionDef.of(
                  "partition-by",
                  OptionType.of("SPEC", text -> text),
                  "The target's partitioning, by its own columns, as in 'day(ts), bucket(16, id)'.")
              .method("partitionBy")
              .remembered("icewake.partition-by"));
  public static final OptionDef<FileFormat> FILE_FORMAT =
      add(
          OptionDef.of(
                  "file-format",
                  OptionType.oneOf(List.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO)),
                  "Rows mode: the format of the target's files.")
              .method("fileFormat"));
  public static final OptionDef<Boolean> READ_COMPACTIONS =
      add(
          OptionDef.of(
                  "read-compactions",
                  OptionType.SWITCH,
                  "Rows mode: read the source's compactions instead of trusting that they changed no row.")
              .method("readCompactions"));
  public static final OptionDef<EqualityDeleteHandling> EQUALITY_DELETES =
      add(
          OptionDef.of(
                  "equality-deletes",
                  OptionType.oneOf(List.of(EqualityDeleteHandling.values())),
                  "Files mode: keep them (default), or resolve them into position deletes, as reshaping always does.")
              .method("keep", "keepEqualityDeletes")
              .method("resolve", "resolveEqualityDeletes")
              .remembered("icewake.equality-deletes"));
  public static final OptionDef<Duration> RETAIN =
      add(
          OptionDef.of(
                  "retain",
                  OptionType.TIME,
                  "Mirror mode: keep a snapshot that the source expires, until this long after it was superseded. Later runs remember it; 0 ends it.")
              .method("retain"));

  public static final OptionDef<String> KEEP_DIVERGED_AS =
      add(
          OptionDef.of(
                  "keep-diverged-as",
                  OptionType.name("TABLE"),
                  "Mirror mode: if the target has commits that the source lacks, first save its history as this new table.")
              .method("keepDivergedAs"));

  public static final OptionDef<Integer> FORMAT_VERSION =
      add(
          OptionDef.of(
                  "format-version",
                  OptionType.NUMBER,
                  "The target's table format: 2, or 3 for deletion vectors.")
              .method("formatVersion")
              .remembered("icewake.format-version"));
  public static final OptionDef<String> TARGET_LOCATION =
      add(
          OptionDef.of(
                  "target-location",
                  OptionType.name("URI"),
                  "Where a new target in a catalog keeps its files. Default: the catalog's choice, or below its namespace's location.")
              .method("targetLocation"));
  public static final OptionDef<OnSchemaChange> ON_SCHEMA_CHANGE =
      add(
          OptionDef.of(
                  "on-schema-change",
                  OptionType.oneOf(List.of(OnSchemaChange.values())),
                  "evolve the target (default), or fail.")
              .method("evolve", "evolveSchema")
              .method("fail", "failOnSchemaChange"));
  public static final OptionDef<String> BRANCH =
      add(
          OptionDef.of("branch", OptionType.name("NAME"), "Follow this branch instead of main.")
              .method("branch")
              .remembered("icewake.source.branch"));
  public static final OptionDef<Long> TO_SNAPSHOT =
      add(
          OptionDef.of("to-snapshot", OptionType.ID, "Stop when the target equals this snapshot.")
              .method("toSnapshot"));
  public static final OptionDef<String> PIN =
      add(
          OptionDef.of(
                  "pin",
                  OptionType.name("NAME"),
                  "Keep tags on the source, so that expiry cannot take the replica's position.")
              .method("pin"));
  public static final OptionDef<Duration> PIN_MAX_AGE =
      add(
          OptionDef.of(
                  "pin-max-age",
                  OptionType.TIME,
                  "Let expiry drop the pin this long after the job last ran. Default: never.")
              .method("pinMaxAge"));
  public static final OptionDef<Boolean> RESYNC =
      add(
          OptionDef.of(
                  "resync",
                  OptionType.SWITCH,
                  "First make the target equal to the source in one commit, whatever it holds. A mirror only copies the files that it has lost.")
              .method("resync"));
  public static final OptionDef<Boolean> EXPIRE_SNAPSHOTS =
      add(
          OptionDef.of(
                  "expire-snapshots",
                  OptionType.SWITCH,
                  "Expire the target's snapshots by its own retention properties. Default: only if Icewake created it.")
              .method("true", "expireSnapshots")
              .method("false", "keepSnapshots"));
  public static final OptionDef<Integer> COMPACT_COMMITS =
      add(
          OptionDef.of(
                  "compact-commits",
                  OptionType.NUMBER,
                  "Rows mode: compact the target after this many commits. Default: 100.")
              .method("compactAfter"));
  public static final OptionDef<Duration> COMPACT_INTERVAL =
      add(
          OptionDef.of(
                  "compact-interval",
                  OptionType.TIME,
                  "Rows mode: or after this long, whichever is first. Default: 1h.")
              .method("compactAfter"));
  public static final OptionDef<Boolean> NO_COMPACT =
      add(
          OptionDef.of(
                  "no-compact", OptionType.SWITCH, "Rows mode: leave compaction to someone else.")
              .method("withoutCompaction"));
  public static final OptionDef<Duration> RETRY_FOR =
      add(
          OptionDef.of(
                  "retry-for",
                  OptionType.TIME,
                  "How long a fault may last. Default: 20s, or 15m for a catalog or store that a following job cannot reach.")
              .method("retryFor"));
  public static final OptionDef<Duration> STALL_TIMEOUT =
      add(
          OptionDef.of(
                  "stall-timeout",
                  OptionType.TIME,
                  "Give up work that makes no progress for this long, and try it again. Default: 5m.")
              .method("stallTimeout"));
  public static final OptionDef<Integer> PARALLELISM =
      add(
          OptionDef.of(
                  "parallelism",
                  OptionType.NUMBER,
                  "How many workers read and write. Default: the cores, or the cluster's setting.")
              .method("parallelism"));

  public static final OptionDef<Integer> MAX_REQUESTS =
      add(
          OptionDef.of(
                  "max-requests",
                  OptionType.NUMBER,
                  "The most requests that the whole job has in flight to its stores. Default: 128 to each store from each process.")
              .method("maxRequests"));
  public static final OptionDef<Long> MAX_BANDWIDTH =
      add(
          OptionDef.of(
                  "max-bandwidth",
                  OptionType.of("RATE", Rates::parse),
                  "The most that the whole job reads, and the most that it writes, as in 50MB/s.")
              .method("maxBandwidth"));

  public static final OptionDef<String> INDEX_DIR =
      add(
          OptionDef.of(
                  "index-dir",
                  OptionType.of("FOLDER", IndexSettings::parseFolder),
                  IndexSettings.FOLDER_HELP)
              .method("indexDir"));
  public static final OptionDef<Long> INDEX_SIZE =
      add(
          OptionDef.of(
                  "index-size", OptionType.of("SIZE", Rates::parseSize), IndexSettings.SIZE_HELP)
              .method("indexSize"));

  /** What files mode does with the source's equality deletes. */
  public enum EqualityDeleteHandling {
    KEEP,
    RESOLVE
  }

  /** What happens when the source's columns change. */
  public enum OnSchemaChange {
    EVOLVE,
    FAIL
  }

  private ReplicaOptions() {}

  public static List<OptionDef<?>> all() {
    return List.copyOf(ALL);
  }

  public static Duration stallTimeout(Options options) {
    return options.get(STALL_TIMEOUT).orElse(DEFAULT_STALL_TIMEOUT);
  }

  public static IndexSettings index(Options options) {
    return new IndexSettings(
        options.get(INDEX_DIR).orElse(null), options.get(INDEX_SIZE).orElse(null));
  }

  /** Refuses the values that are wrong whatever the tables. */
  public static Options checked(Options options) {
    if (options.get(INTERVAL).orElse(DEFAULT_INTERVAL).toMillis() < 1) {
      throw new Refusal("Cannot poll without a pause: %s must be 1ms or more", INTERVAL);
    }
    if (stallTimeout(options).toSeconds() < 1) {
      throw new Refusal("Cannot give up work that soon: %s must be 1s or more", STALL_TIMEOUT);
    }
    int requests = options.get(MAX_REQUESTS).orElse(1);
    if (requests < 1 || requests > MOST_REQUESTS) {
      throw new Refusal("Cannot use %s: give 1 to %d", MAX_REQUESTS.as(requests), MOST_REQUESTS);
    }
    if (options.get(MAX_BANDWIDTH).orElse(LEAST_BANDWIDTH) < LEAST_BANDWIDTH) {
      throw new Refusal(
          "Cannot go that slowly: %s must be 1KB/s or more. For no limit, leave it out",
          MAX_BANDWIDTH);
    }
    if (options.get(INDEX_SIZE).orElse(0L) < 0) {
      throw new Refusal("Cannot use a negative %s: give the bytes, or 0 for no index", INDEX_SIZE);
    }
    if (!options.isOn(NO_COMPACT)
        && (options.get(COMPACT_COMMITS).orElse(1) < 1
            || options.get(COMPACT_INTERVAL).orElse(DEFAULT_COMPACT_INTERVAL).toSeconds() < 1)) {
      throw new Refusal("Cannot compact that often: give at least 1 commit and at least 1s");
    }
    return options;
  }

  private static <T> OptionDef<T> add(OptionDef<T> option) {
    ALL.add(option);
    return option;
  }
}
