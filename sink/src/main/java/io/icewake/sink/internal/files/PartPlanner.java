package io.icewake.sink.internal.files;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.icewake.sink.internal.layout.FilePlace;
import io.icewake.sink.internal.shape.RowShaper;
import io.icewake.sink.internal.work.Place;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.StructLikeMap;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * Works out which rows of a source file go into which part. Deleted rows go too: a rollback revives
 * them.
 */
final class PartPlanner {
  /** Until the piece ends, each keeps its rows and then its file's entry: a kilobyte or more. */
  private static final long MAX_PARTITIONS = MemoryBudget.shared().largestWork() >> 10;

  private final ChangeReader reader;
  private final ReadSpec source;
  private final RowShaper shaper;
  private final PartitionSpec spec;
  private final Schema columns;

  /** The positions of some rows of one partition. */
  record PlannedPart(Place place, RoaringBitmap rows) {}

  PartPlanner(PartsWriter window, ChangeReader reader, PartitionSpec spec) {
    this.reader = reader;
    this.source = window.rows().spec();
    this.shaper = window.partitionColumns();
    this.spec = spec;
    this.columns = columnsOf(spec);
  }

  static Schema columnsOf(PartitionSpec spec) {
    return TypeUtil.select(
        spec.schema(), spec.fields().stream().map(PartitionField::sourceId).collect(toSet()));
  }

  List<PlannedPart> plan(DataFile file) throws IOException {
    BitSet kept = reader.matching(file);
    if (kept.isEmpty()) {
      return List.of();
    }
    Optional<Place> only = FilePlace.of(file, source, shaper, columns, spec);
    List<PlannedPart> partitions =
        only.isPresent()
            ? List.of(new PlannedPart(only.get(), BitSetUtil.bitmapOf(kept)))
            : byValues(file, kept);
    return partitions.stream()
        .flatMap(
            partition ->
                KeptRows.cut(partition.rows).map(rows -> new PlannedPart(partition.place, rows)))
        .toList();
  }

  private List<PlannedPart> byValues(DataFile file, BitSet kept) throws IOException {
    UnaryOperator<Record> shape = shaper.newFunction();
    InternalRecordWrapper internal = new InternalRecordWrapper(columns.asStruct());
    PartitionKey key = new PartitionKey(spec, columns);
    PartitionData blank = new PartitionData(spec.partitionType());
    StructLikeMap<PlannedPart> byPartition = StructLikeMap.create(spec.partitionType());
    List<PlannedPart> partitions = new ArrayList<>();
    try (CloseableIterable<Record> rows = reader.rows(file, shaper.readSchema(), kept)) {
      int position = -1;
      for (Record row : rows) {
        position = kept.nextSetBit(position + 1);
        key.partition(internal.wrap(shape.apply(row)));
        PlannedPart partition = byPartition.get(key);
        if (partition == null) {
          checkCount(partitions.size(), file);
          // The reader reuses the buffers behind binary values.
          PartitionData values = blank.copyFor(key);
          partition = new PlannedPart(new Place(spec, values), new RoaringBitmap());
          byPartition.put(values, partition);
          partitions.add(partition);
        }
        partition.rows.add(position);
      }
    }
    return partitions;
  }

  private void checkCount(int partitions, DataFile file) {
    if (partitions == MAX_PARTITIONS) {
      throw new Refusal(
          "Cannot cut %s into more than %d partitions by %s. Partition the target more coarsely",
          file.location(),
          MAX_PARTITIONS,
          spec.fields().stream().map(PartitionField::name).collect(joining(", ")));
    }
  }
}
