package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.options.Mode;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Refusal;
import java.util.List;
import org.apache.iceberg.Table;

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
}
