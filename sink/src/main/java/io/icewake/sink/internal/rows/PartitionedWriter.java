package io.icewake.sink.internal.rows;

import static java.util.stream.Collectors.joining;

import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.Refusal;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.StructLikeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows of any partitions in one pass and within a lease, to one file for each partition.
 *
 * <p>Rows go straight to open files while the lease has room for those. From then on all rows are
 * spilled, and the open files wait as they are. At the end the partitions are finished one at a
 * time, the largest open file first. So the lease has three parts: one file at its full size, the
 * other open files, and the spill's buffer.
 */
final class PartitionedWriter<T> {
  /** Each takes a file descriptor or a connection. */
  private static final int MAX_OPEN_FILES = 256;

  /** Until the piece ends, each keeps its slot and then its file's entry: a kilobyte or more. */
  static final int MAX_PARTITIONS = (int) (MemoryBudget.shared().largestWork() >> 10);

  private final PartitionSpec spec;
  private final PartitionKey key;
  private final PartitionData blank;
  private final Function<T, StructLike> view;
  private final UnaryOperator<T> projection;
  private final Supplier<RowCodec<T>> codecs;
  private final Function<@Nullable StructLike, PartitionFiles<T, ?>> opener;
  private final long bufferBytes;
  private final long otherFilesBytes;

  /**
   * Prepares any number of writes.
   *
   * @param view shows a row of {@code rowSchema} to the partition transforms
   * @param projection gives what is written of a row
   * @param codecs for what is written
   * @param opener gives files that stay within {@link #oneFileBytes}
   */
  PartitionedWriter(
      PartitionSpec spec,
      Schema rowSchema,
      Function<T, StructLike> view,
      UnaryOperator<T> projection,
      Supplier<RowCodec<T>> codecs,
      Function<@Nullable StructLike, PartitionFiles<T, ?>> opener,
      long leaseBytes) {
    this.spec = spec.isPartitioned() ? spec : PartitionSpec.unpartitioned();
    this.key = new PartitionKey(this.spec, rowSchema);
    this.blank = new PartitionData(this.spec.partitionType());
    this.view = view;
    this.projection = projection;
    this.codecs = codecs;
    this.opener = opener;
    this.bufferBytes = leaseBytes / 16;
    this.otherFilesBytes = leaseBytes / 2 - bufferBytes;
  }

  /** The part of a lease that a single file may grow to. */
  static long oneFileBytes(PartitionSpec spec, long leaseBytes) {
    return spec.isPartitioned() ? leaseBytes / 2 : leaseBytes;
  }

  /** Reads and closes each source in turn, and finishes all files. */
  void write(List<CloseableIterable<T>> sources) throws IOException {
    try (Pass pass = new Pass()) {
      for (CloseableIterable<T> source : sources) {
        try (source) {
          for (T row : source) {
            pass.write(row);
          }
        }
      }
      pass.drain();
    }
  }

  private static final class Slot<T> {
    final PartitionFiles<T, ?> files;

    /** Its place in the order of finishing. */
    int turn;

    Slot(PartitionFiles<T, ?> files, int turn) {
      this.files = files;
      this.turn = turn;
    }
  }

  private record Overflow<T>(Spill spill, RowCodec<T> codec) {}

  private final class Pass implements Closeable {
    private final StructLikeMap<Slot<T>> byPartition = StructLikeMap.create(spec.partitionType());
    private final List<Slot<T>> slots = new ArrayList<>();
    private final List<Closeable> resources = new ArrayList<>();
    private @Nullable Overflow<T> overflow;
    private int finished;

    void write(T row) throws IOException {
      Slot<T> slot = slotOf(row);
      T written = projection.apply(row);
      if (overflow != null) {
        overflow.spill.add(slot.turn, overflow.codec.encode(written));
      } else if (slot.files.write(written) && isFull()) {
        startSpilling();
      }
    }

    void drain() throws IOException {
      if (overflow != null) {
        RowCodec<T> codec = overflow.codec;
        overflow.spill.drain(
            (turn, row) -> {
              for (; finished < turn; finished++) {
                slots.get(finished).files.close();
              }
              slots.get(turn).files.write(codec.decode(row));
            });
      }
    }

    @Override
    public void close() throws IOException {
      try {
        IOUtils.closeAll(resources);
      } catch (Exception e) {
        ExceptionUtils.<RuntimeException>rethrow(e);
      }
    }

    private Slot<T> slotOf(T row) {
      if (key.size() == 0) {
        return slots.isEmpty() ? newSlot(null) : slots.get(0);
      }
      key.partition(view.apply(row));
      Slot<T> slot = byPartition.get(key);
      if (slot == null) {
        // The reader reuses the buffers behind binary values.
        PartitionData partition = blank.copyFor(key);
        slot = newSlot(partition);
        byPartition.put(partition, slot);
      }
      return slot;
    }

    private Slot<T> newSlot(@Nullable StructLike partition) {
      if (slots.size() == MAX_PARTITIONS) {
        throw new Refusal(
            "Cannot write more than %d partitions by %s at once. Partition a new target more coarsely, or give the JVM or the TaskManagers more heap",
            MAX_PARTITIONS,
            spec.fields().stream().map(PartitionField::name).collect(joining(", ")));
      }
      Slot<T> slot = new Slot<>(opener.apply(partition), slots.size());
      slots.add(slot);
      resources.add(slot.files);
      return slot;
    }

    private boolean isFull() {
      long all = 0;
      long largest = 0;
      for (Slot<T> slot : slots) {
        all += slot.files.heapBytes();
        largest = Math.max(largest, slot.files.heapBytes());
      }
      return slots.size() >= MAX_OPEN_FILES || all - largest > otherFilesBytes;
    }

    private void startSpilling() {
      slots.sort(Comparator.comparingLong(slot -> -slot.files.heapBytes()));
      for (int turn = 0; turn < slots.size(); turn++) {
        slots.get(turn).turn = turn;
      }
      Spill spill = new Spill(Path.of(System.getProperty("java.io.tmpdir")), bufferBytes);
      resources.add(spill);
      overflow = new Overflow<>(spill, codecs.get());
    }
  }
}
