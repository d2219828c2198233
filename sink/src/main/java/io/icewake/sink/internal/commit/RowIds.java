package io.icewake.sink.internal.commit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/**
 * Keeps the row ids of a v3 replica apart from those that its copies store. A file that the source
 * has rewritten holds the source's ids, while any other inherits its ids from the replica.
 */
public final class RowIds {
  /** More rows than any table will take, and yet small enough for replicas of replicas. */
  private static final long GAP = 1L << 48;

  private RowIds() {}

  /** An id above all that the source will give out. It stays the same as the source grows. */
  public static long above(TableMetadata source) {
    return (source.nextRowId() / GAP + 1) * GAP;
  }

  public static boolean areTooLow(TableMetadata target, long leastRowId) {
    return target.formatVersion() >= 3 && target.nextRowId() < leastRowId;
  }

  /** Makes the staged table give out ids from the least on, also to the files that it has. */
  static void skipTo(StagedOperations staged, long leastRowId) {
    TableMetadata before = staged.current();
    Snapshot gap =
        Filler.of(before.lastSequenceNumber(), before.nextRowId(), leastRowId - before.nextRowId());
    staged.change(builder -> builder.addSnapshot(gap).removeSnapshots(List.of(gap)));
    Snapshot head = before.currentSnapshot();
    if (head != null && head.firstRowId() != null) {
      renumber(staged, head);
    }
  }

  /**
   * The staged snapshots on top of the layout, without the filler. The first takes the skipped ids
   * for its own, as a catalog moves the table's next id by what a snapshot says that it added.
   */
  static TableMetadata withoutFiller(TableMetadata layout, List<Snapshot> staged) {
    TableMetadata metadata = layout;
    for (Snapshot snapshot : staged) {
      long first = metadata.nextRowId();
      Snapshot adjusted =
          covering(json(snapshot), first, snapshot.firstRowId() + snapshot.addedRows() - first);
      metadata =
          TableMetadata.buildFrom(metadata)
              .setBranchSnapshot(adjusted, SnapshotRef.MAIN_BRANCH)
              .build();
    }
    return metadata;
  }

  /** Lists the files again without their ids, so that they inherit new ones. */
  private static void renumber(StagedOperations staged, Snapshot head) {
    Table table = staged.table();
    RewriteManifests rewrite =
        table.rewriteManifests().scanManifestsWith(AtomicCommit.onThisThread());
    for (ManifestFile manifest : head.dataManifests(table.io())) {
      PartitionSpec spec = table.specs().get(manifest.partitionSpecId());
      String location = staged.metadataFileLocation(UUID.randomUUID() + "-m0.avro");
      ManifestWriter<DataFile> writer =
          ManifestFiles.write(3, spec, table.io().newOutputFile(location), null);
      try (writer;
          ManifestReader<DataFile> files =
              ManifestFiles.read(manifest, table.io(), table.specs())) {
        for (DataFile file : files) {
          writer.existing(
              DataFiles.builder(spec).copy(file).withFirstRowId(null).build(),
              head.snapshotId(),
              file.dataSequenceNumber(),
              file.fileSequenceNumber());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      rewrite.deleteManifest(manifest).addManifest(writer.toManifestFile());
    }
    rewrite.commit();
  }

  private static Snapshot covering(ObjectNode snapshot, long firstRowId, long rows) {
    return SnapshotParser.fromJson(
        snapshot.put("first-row-id", firstRowId).put("added-rows", rows).toString());
  }

  private static ObjectNode json(Snapshot snapshot) {
    try {
      return (ObjectNode) new ObjectMapper().readTree(SnapshotParser.toJson(snapshot, false));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
