package io.icewake.source.internal.changelog.reader;

import io.icewake.source.internal.changelog.rows.Chunk;
import io.icewake.source.internal.changelog.rows.Keys;
import io.icewake.source.internal.changelog.rows.RowEncoder;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.split.WindowHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;

/** Sorts the rows that a reader has read into chunks, by the hash of their keys. */
final class Buckets {
  private static final int ALL_BUFFERS_BYTES = 8 << 20;

  private final RowEncoder encoder;
  private final Keys keys;
  private final int[] flinkKeys;
  private final Chunk.Builder[] builders;
  private int rows;
  private int bytes;

  Buckets(ChangelogSpec spec) {
    encoder = RowEncoder.whole(spec.shape().rowType());
    keys = new Keys(spec.shape());
    flinkKeys = oneKeyPerKeyGroup(spec.buckets());
    builders =
        Stream.generate(() -> new Chunk.Builder(ALL_BUFFERS_BYTES / spec.buckets()))
            .limit(spec.buckets())
            .toArray(Chunk.Builder[]::new);
  }

  void add(RowData row, boolean inserted) {
    // Iceberg gives no binary rows, so those are from a RowEncoder already.
    BinaryRowData encoded = row instanceof BinaryRowData binary ? binary : encoder.encode(row);
    int bucket =
        builders.length == 1 ? 0 : Math.floorMod(keys.of(encoded).hashCode(), builders.length);
    builders[bucket].add(encoded, inserted);
    rows++;
    bytes += encoded.getSizeInBytes();
  }

  int rows() {
    return rows;
  }

  int bytes() {
    return bytes;
  }

  List<byte[]> take(WindowHeader stamp) {
    List<byte[]> chunks = new ArrayList<>();
    for (int bucket = 0; bucket < builders.length; bucket++) {
      if (builders[bucket].bytes() > 0) {
        chunks.add(builders[bucket].take(flinkKeys[bucket], stamp));
      }
    }
    rows = 0;
    bytes = 0;
    return chunks;
  }

  /** Flink hashes keys again, and would spread so few of them unevenly over the subtasks. */
  private static int[] oneKeyPerKeyGroup(int count) {
    int[] keys = new int[count];
    for (int key = 1, found = 0; found < count; key++) {
      int group = KeyGroupRangeAssignment.assignToKeyGroup(key, count);
      if (keys[group] == 0) {
        keys[group] = key;
        found++;
      }
    }
    return keys;
  }
}
