package io.icewake.sink.internal.layout;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.kind.Definition;
import io.icewake.sink.internal.kind.FieldIds;
import io.icewake.sink.internal.kind.Layout;
import io.icewake.sink.internal.kind.MarkedPair;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

/** Partitions a target with field ids of its own: as the user asks, or else as its source is. */
final class OwnPartitioning {
  private static final String SOURCE_SPEC = "icewake.source.spec-id";
  private static final String APPLIED = "icewake.partition-by.meaning";

  /** The marker remembers the option too, but a replica of an empty source has none yet. */
  private static final String CHOSEN = "icewake.own-partitioning";

  private final MarkedPair pair;
  private final Definition definition;
  private final TableMetadata before;
  private final StagedOperations target;

  OwnPartitioning(MarkedPair pair, TableMetadata before, StagedOperations target) {
    this.pair = pair;
    this.definition = pair.definition();
    this.before = before;
    this.target = target;
  }

  /**
   * The target has its columns already. Once the option is applied, its owner may change the spec.
   */
  void follow(Schema columns, FieldIds ids) {
    PartitionSpec source = TableHandle.metadata(pair.source()).spec();
    String sourceSpec = Integer.toString(source.specId());
    String partitionBy = definition.partitionBy();
    if (partitionBy != null && definition.reshapes()) {
      followReshaped(partitionBy);
    } else if (partitionBy != null) {
      followPlain(partitionBy);
    } else if (Layout.isCreated(before)
        && !before.propertyAsBoolean(CHOSEN, false)
        && !sourceSpec.equals(before.properties().get(SOURCE_SPEC))) {
      Map<Integer, Integer> unmasked = new HashMap<>(ids.targetBySource());
      unmasked.keySet().removeIf(id -> !definition.selection().isUnmasked(columns, id));
      PartitionFields inherited = PartitionFields.of(source, unmasked);
      (definition.selection().isPlain() ? inherited : inherited.unnamed()).applyTo(target);
    }
    Layout.setProperties(target, Map.of(SOURCE_SPEC, sourceSpec));
  }

  private void followPlain(String partitionBy) {
    if (before.properties().containsKey(APPLIED)) {
      target.change(builder -> builder.removeProperties(Set.of(APPLIED)));
    }
    if (pair.position()
        .filter(found -> definition.isPartitionedAs(found.marker().definition()))
        .isEmpty()) {
      apply(partitionBy);
    }
  }

  /** Applies it again when other columns may have taken the place of those that it named. */
  private void followReshaped(String partitionBy) {
    String words = OwnNames.hash(Definition.squeezed(partitionBy));
    Set<String> picks = new TreeSet<>(List.of(definition.selection().encodePicks().split(",")));
    String wanted = words + ";" + OwnNames.hash(picks.toString());
    String applied = before.property(APPLIED, "");
    if (wanted.equals(applied)) {
      return;
    }
    Layout.setProperties(target, Map.of(APPLIED, wanted));
    try {
      apply(partitionBy);
    } catch (Refusal unfit) {
      // In a running replica, the same words name a column that the source has renamed since.
      if (!applied.startsWith(words) || pair.resyncs() || pair.position().isEmpty()) {
        throw unfit;
      }
    }
  }

  private void apply(String partitionBy) {
    PartitionFields.parse(partitionBy, target.current().schema()).applyTo(target);
    Layout.setProperties(target, Map.of(CHOSEN, "true"));
  }
}
