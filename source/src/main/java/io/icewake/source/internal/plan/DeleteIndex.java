package io.icewake.source.internal.plan;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.DeleteScope;
import io.icewake.source.internal.file.ValueRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.ContentFileUtil;

/** Delete files, arranged by the rules under "Scan Planning" in the table spec. */
final class DeleteIndex implements Reach {
  private final List<Entry<DeleteFile>> entries;
  private final List<Entry<DeleteFile>> global = new ArrayList<>();
  private final Map<Partition, List<Entry<DeleteFile>>> byPartition = new HashMap<>();
  private final Map<String, List<Entry<DeleteFile>>> byDataFile = new HashMap<>();

  DeleteIndex(List<Entry<DeleteFile>> entries, Map<Integer, PartitionSpec> specs) {
    this.entries = entries;
    for (Entry<DeleteFile> entry : entries) {
      String dataFile = DeleteScope.dataFile(entry.file()).orElse(null);
      if (dataFile != null) {
        byDataFile.computeIfAbsent(dataFile, location -> new ArrayList<>(1)).add(entry);
      } else if (isEquality(entry.file())
          && Objects.requireNonNull(specs.get(entry.file().specId())).isUnpartitioned()) {
        global.add(entry);
      } else {
        byPartition.computeIfAbsent(entry.partition(), partition -> new ArrayList<>()).add(entry);
      }
    }
  }

  /** The deletes that a reader applies to the file. A deletion vector hides position deletes. */
  static List<Entry<DeleteFile>> applicable(List<DeleteIndex> indexes, Entry<DataFile> data) {
    List<Entry<DeleteFile>> deletes = new ArrayList<>();
    indexes.forEach(index -> index.collect(data, deletes));
    long vectors = deletes.stream().map(Entry::file).filter(ContentFileUtil::isDV).count();
    if (vectors > 1) {
      throw new Refusal(
          "Cannot read %s: it has %d deletion vectors. Roll back the commit that added the second",
          data.file().location(), vectors);
    }
    if (vectors == 1) {
      deletes.removeIf(
          delete -> !isEquality(delete.file()) && !ContentFileUtil.isDV(delete.file()));
    }
    return deletes;
  }

  static boolean isEquality(DeleteFile file) {
    return file.content() == FileContent.EQUALITY_DELETES;
  }

  List<Entry<DeleteFile>> entries() {
    return entries;
  }

  @Override
  public boolean isEmpty() {
    return entries.isEmpty();
  }

  @Override
  public boolean reaches(Entry<DataFile> data) {
    List<Entry<DeleteFile>> deletes = new ArrayList<>();
    collect(data, deletes);
    return !deletes.isEmpty();
  }

  @Override
  public boolean mayReach(ManifestSummary manifest) {
    Predicate<Entry<DeleteFile>> overlaps =
        delete -> ValueRange.overlap(delete.ranges(), manifest.ranges());
    return global.stream().anyMatch(overlaps)
        || byDataFile.keySet().stream().anyMatch(manifest::mayHoldFile)
        || byPartition.entrySet().stream()
            .anyMatch(
                scope ->
                    manifest.mayHoldPartition(scope.getKey())
                        && scope.getValue().stream().anyMatch(overlaps));
  }

  private void collect(Entry<DataFile> data, List<Entry<DeleteFile>> into) {
    collect(global, data, into);
    collect(byPartition.getOrDefault(data.partition(), List.of()), data, into);
    collect(byDataFile.getOrDefault(data.file().location(), List.of()), data, into);
  }

  private static void collect(
      List<Entry<DeleteFile>> scope, Entry<DataFile> data, List<Entry<DeleteFile>> into) {
    for (Entry<DeleteFile> delete : scope) {
      boolean applies =
          isEquality(delete.file())
              ? delete.sequenceNumber() > data.sequenceNumber()
                  && ValueRange.overlap(delete.ranges(), data.ranges())
              : delete.sequenceNumber() >= data.sequenceNumber();
      if (applies) {
        into.add(delete);
      }
    }
  }
}
