package io.icewake.source.internal.changelog.spec;

import io.icewake.source.internal.base.Refusal;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.CheckpointingMode;

/** Refuses the kinds of checkpoint under which a changelog would not be exact. */
public final class Checkpoints {
  private Checkpoints() {}

  /** Checks a job's settings, if it takes checkpoints at all. */
  public static void check(ReadableConfig job) {
    if (job.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL).isEmpty()) {
      return;
    }
    // Rows that are replayed twice would cancel wrongly, and delete rows that still exist.
    if (job.get(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE)
        != CheckpointingMode.EXACTLY_ONCE) {
      throw new Refusal(
          "Cannot read a changelog with at-least-once checkpoints: set '%s' to EXACTLY_ONCE",
          CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE.key());
    }
    // Flink lets a checkpoint that starts unaligned overtake a split in the reader's mailbox. The
    // enumerator has given that split away, so no state would hold it.
    if (job.get(CheckpointingOptions.ENABLE_UNALIGNED)
        && job.get(CheckpointingOptions.ALIGNED_CHECKPOINT_TIMEOUT).toMillis() == 0) {
      throw new Refusal(
          "Cannot read a changelog with checkpoints that start unaligned, which can lose a split: set '%s' to 1 ms or more",
          CheckpointingOptions.ALIGNED_CHECKPOINT_TIMEOUT.key());
    }
  }
}
