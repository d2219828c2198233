package io.icewake.source.internal.plan;

import io.icewake.source.internal.file.ValueRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;

/** Tells the files that may hold a row which a consumer's delete of another row would reach. */
final class TwinFiles implements Reach {
  private final List<Map<Integer, ValueRange>> keyRanges;
  private final Map<Integer, ValueRange> allKeys = new HashMap<>();
  private final List<Integer> separating;
  private final Set<List<@Nullable Object>> partitions = new HashSet<>();

  /**
   * Prepares for the files that lose rows.
   *
   * @param specs all that hold data; partitions can be compared only within one
   */
  TwinFiles(List<Entry<DataFile>> dying, KeyScope scope, List<PartitionSpec> specs) {
    List<PartitionField> fields =
        specs.size() == 1 && !Specs.losesValues(specs.get(0)) ? specs.get(0).fields() : List.of();
    separating =
        IntStream.range(0, fields.size())
            .filter(i -> scope.separates(fields.get(i)))
            .boxed()
            .toList();
    keyRanges = new ArrayList<>();
    for (Entry<DataFile> entry : dying) {
      Map<Integer, ValueRange> ranges = new HashMap<>(entry.ranges());
      ranges.keySet().retainAll(scope.keyIds());
      keyRanges.add(ranges);
      ranges.forEach((id, range) -> allKeys.merge(id, range, ValueRange::union));
      partitions.add(place(entry));
    }
  }

  @Override
  public boolean isEmpty() {
    return keyRanges.isEmpty();
  }

  @Override
  public boolean mayReach(ManifestSummary manifest) {
    return overlaps(manifest.ranges());
  }

  @Override
  public boolean reaches(Entry<DataFile> data) {
    return partitions.contains(place(data)) && overlaps(data.ranges());
  }

  private boolean overlaps(Map<Integer, ValueRange> ranges) {
    return ValueRange.overlap(allKeys, ranges)
        && keyRanges.stream().anyMatch(keys -> ValueRange.overlap(keys, ranges));
  }

  private List<@Nullable Object> place(Entry<DataFile> entry) {
    return separating.stream().map(entry.partition().values()::get).toList();
  }
}
