package io.icewake.sink.internal.kind;

import io.icewake.source.internal.plan.FileChanges;

/** An update that changes no row, such as a compaction. It is planned on a thread of its own. */
public interface Upkeep extends StagedUpdate {

  /** Whether it withdrew its commit in favour of another plan, which is no failure. */
  boolean isWithdrawn();

  /** Called last, with no changes if it failed, was dropped or had nothing to do. */
  void ended(FileChanges committed);
}
