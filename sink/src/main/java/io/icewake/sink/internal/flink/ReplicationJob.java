package io.icewake.sink.internal.flink;

import io.icewake.sink.internal.schedule.ReplicationSpec;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Adds checked replications to a Flink job. */
public final class ReplicationJob {
  private static final String COMMITS = "-commits";

  private ReplicationJob() {}

  /** The uid tells these replications from any others in the same job. */
  public static void add(
      StreamExecutionEnvironment env,
      List<ReplicationSpec> specs,
      int parallelism,
      ListenerHandle listener,
      String uid) {
    env.fromSource(
            new ReplicaSource(specs, listener),
            WatermarkStrategy.noWatermarks(),
            "Icewake",
            Types.LONG)
        .uid(uid)
        .setParallelism(parallelism)
        .sinkTo(new DiscardingSink<>())
        .name("Commits")
        .uid(uid + COMMITS)
        .setParallelism(parallelism);
  }

  /** The first to want a uid gets it as it is, since savepoints hold it so. */
  public static String unusedUid(StreamExecutionEnvironment env, String wanted) {
    Set<String> taken =
        env.getTransformations().stream().map(Transformation::getUid).collect(Collectors.toSet());
    String uid = wanted;
    for (int number = 2; taken.contains(uid + COMMITS); number++) {
      uid = wanted + "#" + number;
    }
    return uid;
  }
}
