package io.icewake.sink.random;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.testing.Mirrors;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.iceberg.GenericBlobMetadata;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;

/** What happens to a table beside its main branch, and to any table after a failover. */
record RefChanges(Random random) {
  /** Says what it did. */
  String step(TestTable table) {
    Table iceberg = table.table();
    iceberg.refresh();
    if (table.head() == null) {
      table.emptyCommit();
      return "empty commit";
    }
    List<Snapshot> all = Mirrors.metadata(iceberg).snapshots();
    long any = all.get(random.nextInt(all.size())).snapshotId();
    String tag = "tag" + random.nextInt(2);
    boolean isTagged = iceberg.refs().containsKey(tag);
    switch (random.nextInt(8)) {
      case 0, 1 -> {
        ManageSnapshots refs = iceberg.manageSnapshots();
        (!isTagged
                ? refs.createTag(tag, any).setMaxRefAgeMs(tag, 86_400_000)
                : random.nextBoolean() ? refs.removeTag(tag) : refs.replaceTag(tag, any))
            .commit();
        return "change " + tag;
      }
      case 2 -> {
        if (iceberg.refs().containsKey("audit")) {
          iceberg.manageSnapshots().removeBranch("audit").commit();
          return "drop the branch";
        }
        iceberg.manageSnapshots().createBranch("audit").commit();
        return "on a branch, " + write(table.onBranch("audit"));
      }
      case 3 -> {
        iceberg.newFastAppend().stageOnly().commit();
        return "stage a commit";
      }
      case 4 -> {
        addStatistics(iceberg, any);
        return "statistics";
      }
      case 5 -> {
        String id = iceberg.schema().findColumnName(1);
        (random.nextBoolean()
                ? iceberg.replaceSortOrder().asc(id)
                : iceberg.replaceSortOrder().desc(id))
            .commit();
        iceberg.updateProperties().set("comment", "version " + random.nextInt(100)).commit();
        return "sort order and a property";
      }
      case 6 -> {
        iceberg
            .expireSnapshots()
            .expireOlderThan(Long.MAX_VALUE)
            .retainLast(2)
            .cleanExpiredMetadata(true)
            .cleanExpiredFiles(false)
            .commit();
        return "expire, with unused schemas and specs";
      }
      default -> {
        return write(table);
      }
    }
  }

  /** Deletes rows of older files, which only works if both tables agree on those files' paths. */
  String write(TestTable table) {
    table.table().refresh();
    int remainder = random.nextInt(3);
    Predicate<List<Object>> some = row -> Math.floorMod(row.toString().length(), 3) == remainder;
    if (table.head() == null || table.rows().filter(some).isEmpty()) {
      table.emptyCommit();
      return "empty commit";
    } else if (table.formatVersion() > 1 && random.nextBoolean()) {
      table.positionDelete(some);
      return "position delete";
    }
    table.copyOnWrite(some, row -> row);
    return "copy on write";
  }

  private static void addStatistics(Table table, long snapshotId) {
    String location = table.location() + "/metadata/" + UUID.randomUUID() + ".stats";
    PuffinWriter writer = Puffin.write(table.io().newOutputFile(location)).build();
    try (writer) {
      writer.add(new Blob("sketch", List.of(1), snapshotId, 1, UTF_8.encode(location)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    table
        .updateStatistics()
        .setStatistics(
            new GenericStatisticsFile(
                snapshotId,
                location,
                writer.fileSize(),
                writer.footerSize(),
                GenericBlobMetadata.from(writer.writtenBlobsMetadata())))
        .commit();
  }
}
