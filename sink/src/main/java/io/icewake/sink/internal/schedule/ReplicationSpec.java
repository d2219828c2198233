package io.icewake.sink.internal.schedule;

import static io.icewake.sink.internal.options.ReplicaOptions.INTERVAL;
import static io.icewake.sink.internal.options.ReplicaOptions.ONCE;
import static io.icewake.sink.internal.options.ReplicaOptions.TARGET_LOCATION;
import static io.icewake.sink.internal.options.ReplicaOptions.TO_SNAPSHOT;

import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.io.Serializable;
import java.time.Duration;

/** One replication of a job: its tables, and what is asked of their replicas. */
public record ReplicationSpec(TableSelection tables, Options options) implements Serializable {

  public ReplicationSpec {
    Options asked = options;
    TableSelection named = tables;
    options = asked.spelling(() -> checked(named, asked));
    tables = asked.spelling(() -> named.withTargetsAt(asked.get(TARGET_LOCATION).orElse(null)));
  }

  /** Whether to stop when caught up. A replica of a fixed snapshot always does. */
  public boolean once() {
    return options.isOn(ONCE) || options.has(TO_SNAPSHOT);
  }

  Duration interval() {
    return options.get(INTERVAL).orElse(ReplicaOptions.DEFAULT_INTERVAL);
  }

  private static Options checked(TableSelection tables, Options options) {
    if (options.has(TO_SNAPSHOT) && tables instanceof TableSelection.Matching) {
      throw new Refusal(
          "Cannot use %s with a pattern: a snapshot belongs to one table", TO_SNAPSHOT);
    }
    return ReplicaOptions.checked(options);
  }
}
