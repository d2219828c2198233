package io.icewake.source.internal.changelog.spec;

import io.icewake.source.internal.base.Refusal;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;

/** Refuses the kinds of checkpoint under which a changelog would not be exact. */
public final class Checkpoints {
  /** Flink has had it since 1.20.1. */
  private static final boolean CAN_KEEP_ALIGNED =
      MethodUtils.getAccessibleMethod(StreamPartitioner.class, "disableUnalignedCheckpoints")
          != null;

  private Checkpoints() {}

  /**
   * After an unaligned checkpoint, a new watermark could overtake the rows that were in flight. The
   * job's other exchanges stay unaligned if the user has asked for that.
   */
  public static void keepAligned(StreamPartitioner<?> exchange) {
    if (CAN_KEEP_ALIGNED) {
      exchange.disableUnalignedCheckpoints();
    }
  }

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
    if (job.get(CheckpointingOptions.ENABLE_UNALIGNED) && !CAN_KEEP_ALIGNED) {
      throw new Refusal(
          "Cannot read a changelog with unaligned checkpoints on Flink 1.20.0: set '%s' to false, or run on 1.20.1 or later",
          CheckpointingOptions.ENABLE_UNALIGNED.key());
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
