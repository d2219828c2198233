package io.icewake.sink.internal.flink;

import static io.icewake.sink.internal.options.ReplicaOptions.NO_COMPACT;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.schedule.Preflight;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Lets a savepoint of release 0.1.0 restore. That compacted a rows-mode replica with Iceberg's
 * operators, and Flink refuses state that no operator claims. These claim it, and finish at once,
 * so the next savepoint is rid of it.
 */
public final class RetiredOperators {
  /** The uids of those that had state, up to the target's name. */
  private static final List<String> UIDS =
      List.of("Monitor source for icewake-", "Trigger managericewake-", "lock-remover-icewake-");

  private RetiredOperators() {}

  public static void add(StreamExecutionEnvironment env, Preflight.Checked table, String uid) {
    String target = table.tables().target().name();
    String end = "icewake-" + target + "-retired";
    if (table.preview().mode() != Mode.ROWS
        || table.spec().once()
        || table.spec().options().isOn(NO_COMPACT)
        || !uid.equals("icewake-" + target)) {
      return;
    }
    DataStream<Long> nothing =
        env.fromSequence(0, 0)
            .name("Retired compaction")
            .uid(end + "-start")
            .setParallelism(1)
            .setMaxParallelism(1);
    for (String old : UIDS) {
      nothing =
          nothing
              .filter(value -> false)
              .name("State")
              .uid(old + target)
              .setParallelism(1)
              .setMaxParallelism(1);
    }
    nothing
        .sinkTo(new DiscardingSink<>())
        .name("End")
        .uid(end)
        .setParallelism(1)
        .setMaxParallelism(1);
  }
}
