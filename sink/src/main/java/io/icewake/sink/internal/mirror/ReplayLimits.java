package io.icewake.sink.internal.mirror;

import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static java.util.stream.Collectors.toSet;

import io.icewake.sink.internal.options.Mode;
import io.icewake.source.internal.base.Refusal;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a REST catalog cannot be brought to store by updates. It asks no catalog. */
record ReplayLimits(WantedHistory wanted) {
  private static final Logger LOG = LoggerFactory.getLogger(ReplayLimits.class);

  /** The source's snapshots that a catalog will not add to this table. */
  List<Snapshot> tooOld(boolean rewinds) {
    TableMetadata target = wanted.target();
    Set<Long> named = wanted.refs().values().stream().map(SnapshotRef::snapshotId).collect(toSet());
    return wanted.missingFrom(target).stream()
        .filter(
            snapshot ->
                FencedUpdates.formatOf(snapshot) < target.formatVersion()
                    || (snapshot.firstRowId() != null && snapshot.firstRowId() < target.nextRowId())
                    || (!rewinds
                        && !named.contains(snapshot.snapshotId())
                        && target.formatVersion() > 1
                        && snapshot.sequenceNumber() <= target.lastSequenceNumber()))
        .toList();
  }

  /** Refuses a history that the catalog could not come to hold. */
  void check(String table, boolean losesNewSnapshots) {
    Optional<String> obstacle = obstacle(losesNewSnapshots);
    if (obstacle.isPresent()) {
      throw refusal(table, obstacle.get());
    }
  }

  private Optional<String> obstacle(boolean losesNewSnapshots) {
    TableMetadata source = wanted.source();
    TableMetadata base = wanted.target();

    if (base.formatVersion() > source.formatVersion()) {
      return Optional.of("lower its format version");
    } else if (losesNewSnapshots || !wanted.hasItsRefs()) {
      return Optional.of("add a snapshot whose sequence number or row ids it has passed");
    }
    String numbering = "give its schemas, specs and sort orders the ids of the source's";
    try {
      TableMetadata.Builder updates =
          TableMetadata.buildFrom(base).upgradeFormatVersion(source.formatVersion());
      new LayoutReplay(source, base, updates).apply();
      return Optional.of(numbering).filter(unused -> !hasLayout(updates.build()));
    } catch (RuntimeException e) {
      // The builder is the catalog's too, and has many ways to reject an id that it did not give.
      LOG.debug("Cannot replay the layout", e);
      return Optional.of(numbering);
    }
  }

  /** Refuses manifests of a spec that the table has dropped, and cannot get back. */
  void checkSpecs(String table, List<ManifestFile> manifests) {
    if (manifests.stream().anyMatch(manifest -> isPassed(manifest.partitionSpecId()))) {
      throw refusal(table, "add a partition spec that it has dropped");
    }
  }

  private static Refusal refusal(String table, String obstacle) {
    return new Refusal(
        "Cannot mirror into %s: its REST catalog cannot %s. Drop the table without purge and run again, which registers it anew over the same files. If the catalog registers no tables, use %s",
        table, obstacle, MODE.as(Mode.FILES));
  }

  private boolean isPassed(int specId) {
    Set<Integer> ids = wanted.target().specsById().keySet();
    return !ids.contains(specId) && specId < Collections.max(ids);
  }

  boolean hasLayout(TableMetadata table) {
    TableMetadata source = wanted.source();
    return wanted.clashingSchemas(table).isEmpty()
        && wanted.clashingSpecs(table).isEmpty()
        && source.specs().stream()
            .map(PartitionSpec::specId)
            .allMatch(id -> table.spec(id) != null || isPassed(id))
        && source.sortOrders().stream()
            .allMatch(
                order ->
                    order.isUnsorted()
                        || order.sameOrder(
                            table
                                .sortOrdersById()
                                .getOrDefault(order.orderId(), SortOrder.unsorted())))
        && wanted.shared().stream()
            .map(Snapshot::schemaId)
            .filter(id -> id != null && source.schemasById().containsKey(id))
            .allMatch(table.schemasById()::containsKey);
  }
}
