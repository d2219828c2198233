package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.commit.Holding;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * A way to keep a target equal to its source. Each kind is a package of its own. An instance serves
 * one replica on one thread at a time, and holds nothing that it could not do without.
 */
public interface TargetKind {

  Mode mode();

  /** The options that it honours and some other kind does not. */
  List<OptionDef<?>> ownOptions();

  /** Whether the target is compacted by {@link Standing#upkeep}, rather than as its source is. */
  boolean compactsItsTarget();

  /**
   * Works out where the target stands, and writes nothing.
   *
   * @throws Refusal if the tables and the options do not go together
   */
  Standing assess(PairState tables);

  /** How far a replica of this kind is behind, from the two tables alone. */
  ReplicaStatus status(Table source, Table target);

  /** How far a replica of this kind goes, without its source. */
  Holding holding(Table target);

  /** Whether something else has changed it since its last commit, as far as it can tell alone. */
  boolean wasChanged(Table target);

  /** The settings that it gives a new target for its own sake. */
  Map<String, String> ownSettings(TableMetadata target);

  /**
   * Commits a change of properties in such a way that no commit which is in flight can land on it.
   *
   * @throws CommitFailedException if another commit came first
   */
  void commitFenced(TableHandle target, TableMetadata base, Map<String, String> properties);

  /** Removes what interrupted runs left, if that is due, and says how many files. */
  long sweep(Table target);

  /** What the user should know of this kind in the target's catalog. */
  default List<Phrase> caveats(PairState tables) {
    return List.of();
  }
}
