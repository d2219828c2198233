package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.sink.internal.work.Receipts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * What an unfinished load has left for the next attempt. That attempt takes the same snapshot and
 * cuts it into the same pieces, so that their {@link Receipts} fit, and then follows the source.
 *
 * @param name starts the names of the receipts of all loads that would write the same files for the
 *     same piece
 * @param earlierParallelism what the earlier attempt cut its pieces for, or 0 if there was none
 */
record LoadProgress(WorkFolder folder, String name, Snapshot snapshot, int earlierParallelism) {
  private static final Pattern RECEIPT =
      Pattern.compile("_(-?\\d{1,19})_([1-9]\\d{0,8})_\\p{XDigit}{32}$");

  static LoadProgress find(MarkedPair pair, Table target, Snapshot head) {
    WorkFolder folder = WorkFolder.of(target);
    String name = "load-" + identity(pair);
    Map<String, Snapshot> line = new HashMap<>();
    SnapshotUtil.ancestorsOf(head.snapshotId(), pair.source()::snapshot)
        .forEach(each -> line.put(Long.toString(each.snapshotId()), each));
    Map<LoadProgress, Long> pieces =
        folder.notes(name).stream()
            .filter(file -> Receipts.isFresh(file.createdAtMillis()))
            .flatMap(file -> RECEIPT.matcher(file.location()).results())
            .filter(receipt -> line.containsKey(receipt.group(1)))
            .map(
                receipt ->
                    new LoadProgress(
                        folder,
                        name,
                        Objects.requireNonNull(line.get(receipt.group(1))),
                        Integer.parseInt(receipt.group(2))))
            .collect(Collectors.groupingBy(load -> load, Collectors.counting()));
    return pieces.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(new LoadProgress(folder, name, head, 0));
  }

  int parallelism(int present) {
    return earlierParallelism > 0 ? earlierParallelism : present;
  }

  Receipts receipts(int presentParallelism) {
    return new Receipts(
        folder.note(name)
            + "_"
            + snapshot.snapshotId()
            + "_"
            + parallelism(presentParallelism)
            + "_");
  }

  void drop() {
    folder
        .notes(name + "_" + snapshot.snapshotId() + "_")
        .forEach(receipt -> folder.store().deleteFile(receipt.location()));
  }

  /** The sequence number keeps files that were ever committed from being taken again. */
  private static String identity(MarkedPair pair) {
    TableMetadata layout = pair.wantedMetadata();
    return OwnNames.hash(
        List.of(
                layout.lastSequenceNumber(),
                layout.formatVersion(),
                SchemaParser.toJson(layout.schema()),
                PartitionSpecParser.toJson(layout.spec()),
                new TreeMap<>(layout.properties()),
                pair.marker(null).toSummary())
            .toString());
  }
}
