package io.icewake.cli.internal.replicas;

import io.icewake.cli.internal.process.Terminal;
import io.icewake.sink.internal.commit.Holding;
import io.icewake.source.internal.base.Durations;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** Prints one line, or one JSON object, for each replica. */
public abstract class ReplicaLines implements NamedReplicas.Visitor {
  private final PrintWriter out;
  private final boolean json;

  protected ReplicaLines(PrintWriter out, boolean json) {
    this.out = out;
    this.json = json;
  }

  /** Snapshot ids are strings, since many readers of JSON would round them. */
  public static ObjectNode object(NamedReplicas.Replica replica) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("source", replica.source() == null ? null : replica.source().name())
        .put("target", replica.target().name());
  }

  /** How far a replica goes, as a phrase. */
  public static String describe(Holding holding) {
    Instant synced = holding.syncTime();
    Instant made = holding.snapshotTime();
    if (synced == null) {
      return "no data, as it has had no commit from its source";
    }
    return (holding.snapshotId() == null ? "an empty table" : "snapshot " + holding.snapshotId())
        + (made == null ? "" : " of " + time(made))
        + ", last synced "
        + time(synced);
  }

  public static String time(Instant time) {
    Duration age = Duration.between(time, Instant.now());
    return time.truncatedTo(ChronoUnit.SECONDS)
        + (age.isNegative() ? "" : " (" + Durations.format(age) + " ago)");
  }

  @Override
  public final void failed(String name, NamedReplicas.@Nullable Replica replica, String cause) {
    ObjectNode object =
        replica == null
            ? JsonNodeFactory.instance.objectNode().put("source", name)
            : object(replica);
    print(object.put("error", cause), List.of(name + ": " + cause));
  }

  /** For a table of a pattern that is no replica. */
  protected final int passOver(NamedReplicas.Replica replica) {
    print(
        object(replica).put("state", "no-replica"),
        List.of(replica.target().name() + " is no replica, and is passed over."));
    return NamedReplicas.NO_REPLICA;
  }

  protected final void print(ObjectNode object, List<String> lines) {
    (json ? Stream.of(object.toString()) : lines.stream().map(Terminal::escape))
        .forEach(out::println);
  }
}
