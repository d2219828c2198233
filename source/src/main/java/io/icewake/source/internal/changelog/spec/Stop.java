package io.icewake.source.internal.changelog.spec;

import io.icewake.source.internal.base.Refusal;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Failures that no restart can mend. */
public final class Stop {
  private Stop() {}

  /** An exception that ends the job whatever its restart strategy. */
  public static RuntimeException because(Refusal refusal) {
    return new SuppressRestartsException(refusal);
  }
}
