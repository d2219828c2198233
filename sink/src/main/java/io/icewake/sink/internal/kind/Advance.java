package io.icewake.sink.internal.kind;

import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.plan.FileChanges;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** An update that makes the target equal to a snapshot of the source. */
public interface Advance extends Update {

  /** Null if the source has none. */
  @Nullable Long sourceSnapshotId();

  /** How far behind the target is afterwards, as of the same look. */
  ReplicaStatus statusAfter();

  /** What it will discard or disclose, a sentence for each line. */
  List<Phrase> warnings();

  /** What the user should know of the files that it has committed. */
  default List<Phrase> remarks(FileChanges changes) {
    return List.of();
  }

  /** Plans it for a dry run, also where there is no target yet. */
  Size size();

  /**
   * Called when its work has failed for a reason that may lie in the snapshot. True if it had taken
   * an older one than the head for the sake of earlier work, and has now dropped that work.
   */
  boolean yieldsToHead();

  /** What it added, for the report and the meters. */
  default Totals totals(FileChanges changes) {
    return Totals.of(changes);
  }

  /** Never fails: the commit is done. */
  void afterCommit(Table target, TableMetadata committed);

  /** The source files to copy or to read. */
  record Size(long files, long bytes) {}
}
