package io.icewake.source.internal.changelog.spec;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.icewake.source.Changelog;
import io.icewake.source.internal.base.Mention;
import io.icewake.source.internal.base.Rates;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Spelling;
import io.icewake.source.internal.keys.IndexSettings;
import io.icewake.source.internal.plan.Pin;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.flink.source.StreamingStartingStrategy;

/** The options of the changelog, declared once for the builder, SQL, the command and the manual. */
public final class ChangelogOptions {
  public static final ConfigOption<Changelog> CHANGELOG =
      key("changelog")
          .enumType(Changelog.class)
          .defaultValue(Changelog.FULL)
          .withDescription(
              "`full`: every -D and -U holds the whole old row. `upsert`: +I, +U and -D by key, where a -D may hold only the key. `append`: each event of `full` as a +I.");
  public static final ConfigOption<Boolean> STREAMING =
      key("streaming")
          .booleanType()
          .defaultValue(true)
          .withDescription(
              "Whether to follow the table. If false, the job ends at the snapshot that is current when it is built.");
  public static final ConfigOption<StreamingStartingStrategy> STARTING_STRATEGY =
      key("starting-strategy")
          .enumType(StreamingStartingStrategy.class)
          .noDefaultValue()
          .withDescription(
              "Where to start, as one of Iceberg's strategies. With no start option, the current rows come first and then the changes.");
  public static final ConfigOption<Long> START_SNAPSHOT_ID =
      key("start-snapshot-id")
          .longType()
          .noDefaultValue()
          .withDescription("Start after this snapshot, unless the strategy says otherwise.");
  public static final ConfigOption<String> START_TAG =
      key("start-tag")
          .stringType()
          .noDefaultValue()
          .withDescription("Like `start-snapshot-id`, for the snapshot of a tag.");
  public static final ConfigOption<Long> START_SNAPSHOT_TIMESTAMP =
      key("start-snapshot-timestamp")
          .longType()
          .noDefaultValue()
          .withDescription(
              "Start with the first commit at or after this time, in milliseconds since the epoch.");
  public static final ConfigOption<Long> END_SNAPSHOT_ID =
      key("end-snapshot-id")
          .longType()
          .noDefaultValue()
          .withDescription("End after this snapshot.");
  public static final ConfigOption<String> END_TAG =
      key("end-tag")
          .stringType()
          .noDefaultValue()
          .withDescription("End after the snapshot of this tag.");
  public static final ConfigOption<String> BRANCH =
      key("branch")
          .stringType()
          .defaultValue(SnapshotRef.MAIN_BRANCH)
          .withDescription("The branch to follow.");
  public static final ConfigOption<Duration> MONITOR_INTERVAL =
      key("monitor-interval")
          .durationType()
          .defaultValue(Duration.ofSeconds(10))
          .withDescription("The wait between looks for new commits, once there is no backlog.");
  public static final ConfigOption<Boolean> NET_CHANGES =
      key("net-changes")
          .booleanType()
          .defaultValue(false)
          .withDescription(
              "Whether to emit the net effect of a backlog, rather than each of its commits.");
  public static final ConfigOption<Integer> MAX_PLANNING_SNAPSHOT_COUNT =
      key("max-planning-snapshot-count")
          .intType()
          .noDefaultValue()
          .withDescription("The most commits that `net-changes` takes together.");
  public static final ConfigOption<Boolean> SKIP_COMPACTIONS =
      key("skip-compactions")
          .booleanType()
          .defaultValue(true)
          .withDescription(
              "Whether to trust that a known writer's `replace` snapshot changed no row. If false, its files are read and compared.");
  public static final ConfigOption<String> PIN =
      key("pin")
          .stringType()
          .noDefaultValue()
          .withDescription(
              "Keep the tags NAME and NAME-reading on the table, so that expiry cannot take the last checkpoint's position.");
  public static final ConfigOption<Duration> PIN_MAX_AGE =
      key("pin-max-age")
          .durationType()
          .noDefaultValue()
          .withDescription(
              "Let expiry drop the pin this long after the job last ran. Never, if unset.");

  public static final ConfigOption<Boolean> START_FROM_PIN =
      key("start-from-pin")
          .booleanType()
          .defaultValue(false)
          .withDescription(
              "Whether a job without state starts where its pin is. If the table has no such pin, the other start options apply.");

  public static final ConfigOption<Long> SPLIT_SIZE =
      key("split-size")
          .longType()
          .noDefaultValue()
          .withDescription(
              "The most bytes of files that a reader takes at a time. The table's `read.split.target-size` if unset.");
  public static final ConfigOption<Integer> READ_PARALLELISM =
      key("read-parallelism")
          .intType()
          .noDefaultValue()
          .withDescription("The number of readers. The job's parallelism if unset.");
  public static final ConfigOption<String> INDEX_DIR =
      key("index-dir").stringType().noDefaultValue().withDescription(IndexSettings.FOLDER_HELP);
  public static final ConfigOption<String> INDEX_SIZE =
      key("index-size").stringType().noDefaultValue().withDescription(IndexSettings.SIZE_HELP);
  public static final ConfigOption<Integer> MAX_ALLOWED_PLANNING_FAILURES =
      key("max-allowed-planning-failures")
          .intType()
          .defaultValue(10)
          .withDescription(
              "How many catalog or storage faults in a row are retried before the job fails. -1 is no limit. If unset, a streaming job outlasts an outage for 15 minutes.");

  public static final List<OptionNames> NAMES =
      List.of(
          new OptionNames(CHANGELOG, "changelog", "--changelog"),
          new OptionNames(STREAMING, "streaming", "--follow"),
          new OptionNames(STARTING_STRATEGY, "streamingStartingStrategy", "--start"),
          new OptionNames(START_SNAPSHOT_ID, "startSnapshotId", "--from-snapshot"),
          new OptionNames(START_TAG, "startTag", "--from-tag"),
          new OptionNames(START_SNAPSHOT_TIMESTAMP, "startSnapshotTimestamp", "--from-time"),
          new OptionNames(END_SNAPSHOT_ID, "endSnapshotId", "--to-snapshot"),
          new OptionNames(END_TAG, "endTag", "--to-tag"),
          new OptionNames(BRANCH, "branch", "--branch"),
          new OptionNames(MONITOR_INTERVAL, "monitorInterval", "--interval"),
          new OptionNames(NET_CHANGES, "netChanges", "--net"),
          new OptionNames(MAX_PLANNING_SNAPSHOT_COUNT, null, null),
          new OptionNames(SKIP_COMPACTIONS, "neverSkipCompactions", "--read-compactions"),
          new OptionNames(PIN, "pin", "--pin"),
          new OptionNames(PIN_MAX_AGE, "pinMaxAge", "--pin-max-age"),
          new OptionNames(START_FROM_PIN, "startFromPin", "--from-pin"),
          new OptionNames(SPLIT_SIZE, null, null),
          new OptionNames(READ_PARALLELISM, null, "--parallelism"),
          new OptionNames(INDEX_DIR, "indexDir", "--index-dir"),
          new OptionNames(INDEX_SIZE, "indexSize", "--index-size"),
          new OptionNames(MAX_ALLOWED_PLANNING_FAILURES, null, null));

  public static final List<ConfigOption<?>> ALL =
      NAMES.stream().<ConfigOption<?>>map(OptionNames::option).toList();

  // The key and the columns are no options in SQL, which has them in the table's declaration.
  static final Mention KEY = new Mention("key", "--key", "a PRIMARY KEY", "key()");
  static final Mention COLUMNS =
      new Mention("columns", "--columns", "the table's columns", "project()");
  static final Mention FULL_CHANGELOG =
      new Mention(CHANGELOG.key(), "--changelog full", "'changelog' = 'full'", "changelog(FULL)");

  private ChangelogOptions() {}

  /** An option for a {@link Refusal}, which {@link Callers} spells. */
  public static Mention mention(ConfigOption<?> option) {
    return NAMES.get(ALL.indexOf(option)).mention();
  }

  /** The same, where a builder's caller is told the key beside the method. */
  static Mention mentionWithKey(ConfigOption<?> option) {
    Mention plain = mention(option);
    return new Mention(
        plain.option(),
        plain.asFlag(),
        plain.asKey(),
        plain.asKey() + " (" + plain.asMethod() + ")");
  }

  public static List<String> keys() {
    return ALL.stream().map(ConfigOption::key).toList();
  }

  /** Refuses unknown keys and values that cannot be used. */
  public static Configuration parse(Map<String, String> typed, Callers callers) {
    try {
      return parse(typed);
    } catch (Refusal refusal) {
      throw callers.spell(refusal);
    }
  }

  private static Configuration parse(Map<String, String> typed) {
    Configuration options = new Configuration();
    typed.forEach(
        (key, value) -> {
          ConfigOption<?> option =
              ALL.stream()
                  .filter(known -> known.key().equals(key))
                  .findFirst()
                  .orElseThrow(() -> unknown(key, keys()));
          options.setString(
              key,
              option.equals(STARTING_STRATEGY) ? value.strip().replace('-', '_') : value.strip());
          try {
            options.get(option);
            if (option.equals(INDEX_SIZE)) {
              Rates.parseSize(value);
            } else if (option.equals(INDEX_DIR)) {
              IndexSettings.parseFolder(value);
            }
          } catch (IllegalArgumentException e) {
            throw new Refusal(
                "Cannot use '%s' for option %s: %s", value, mention(option), expectation(e));
          }
        });
    requireAtLeast(options, MAX_PLANNING_SNAPSHOT_COUNT, 1);
    requireAtLeast(options, SPLIT_SIZE, 1);
    requireAtLeast(options, READ_PARALLELISM, 1);
    requireAtLeast(options, MAX_ALLOWED_PLANNING_FAILURES, -1);
    if (options.get(MONITOR_INTERVAL).toMillis() < 1) {
      throw new Refusal(
          "Cannot poll without a pause: set %s to 1 ms or more", mentionWithKey(MONITOR_INTERVAL));
    }
    options
        .getOptional(PIN_MAX_AGE)
        .ifPresent(
            age -> Pin.checkAge(age, options.contains(PIN), mention(PIN_MAX_AGE), mention(PIN)));
    if (options.get(START_FROM_PIN) && !options.contains(PIN)) {
      throw new Refusal(
          "Cannot use %s without %s: name the pin", mention(START_FROM_PIN), mention(PIN));
    }
    return options;
  }

  public static Optional<Pin> pin(ReadableConfig options) {
    return options.getOptional(PIN).map(name -> new Pin(name, options.get(PIN_MAX_AGE)));
  }

  public static IndexSettings index(ReadableConfig options) {
    return new IndexSettings(
        options.get(INDEX_DIR), options.getOptional(INDEX_SIZE).map(Rates::parseSize).orElse(null));
  }

  public static Refusal unknown(String key, List<String> known) {
    return Spelling.near(key, known)
        .map(nearest -> new Refusal("Unknown option '%s'. Did you mean '%s'?", key, nearest))
        .orElseGet(
            () ->
                new Refusal(
                    "Unknown option '%s': the options are %s", key, String.join(", ", known)));
  }

  private static String expectation(IllegalArgumentException failure) {
    Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
    return cause instanceof NumberFormatException
        ? "it takes a number"
        : String.valueOf(cause.getMessage());
  }

  private static void requireAtLeast(
      Configuration options, ConfigOption<? extends Number> option, int least) {
    Number value = options.get(option);
    if (value != null && value.longValue() < least) {
      throw new Refusal(
          "Cannot use %s for option %s: the least is %d", value, mention(option), least);
    }
  }
}
