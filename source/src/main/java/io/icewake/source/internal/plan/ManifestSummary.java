package io.icewake.source.internal.plan;

import io.icewake.source.internal.file.ValueRange;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;

/**
 * A data manifest, or a block of one, in a few bytes a file: enough to rule out that a delete
 * reaches it. Summaries of a table far too large for the cache of manifests still fit in memory.
 */
final class ManifestSummary {
  private final int[] locationHashes;
  private final int[] partitionHashes;
  private final Map<Integer, ValueRange> ranges = new HashMap<>();

  private ManifestSummary(
      IntStream locations, IntStream partitions, Stream<Map<Integer, ValueRange>> parts) {
    locationHashes = locations.sorted().toArray();
    partitionHashes = partitions.distinct().sorted().toArray();
    parts.forEach(part -> part.forEach((id, range) -> ranges.merge(id, range, ValueRange::union)));
  }

  static ManifestSummary of(List<Entry<DataFile>> entries) {
    return new ManifestSummary(
        entries.stream().mapToInt(entry -> entry.file().location().hashCode()),
        entries.stream().mapToInt(entry -> entry.partition().hashCode()),
        entries.stream().map(Entry::ranges));
  }

  static ManifestSummary union(List<ManifestSummary> parts) {
    return new ManifestSummary(
        parts.stream().flatMapToInt(part -> Arrays.stream(part.locationHashes)),
        parts.stream().flatMapToInt(part -> Arrays.stream(part.partitionHashes)),
        parts.stream().map(ManifestSummary::ranges));
  }

  int fileCount() {
    return locationHashes.length;
  }

  boolean mayHoldFile(String location) {
    return Arrays.binarySearch(locationHashes, location.hashCode()) >= 0;
  }

  boolean mayHoldPartition(Partition partition) {
    return Arrays.binarySearch(partitionHashes, partition.hashCode()) >= 0;
  }

  Map<Integer, ValueRange> ranges() {
    return ranges;
  }

  long heapBytes() {
    return 500L + Integer.BYTES * ((long) locationHashes.length + partitionHashes.length);
  }
}
