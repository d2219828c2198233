package io.icewake.sink.internal.files;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.sink.internal.kind.Definition;
import io.icewake.sink.internal.kind.FieldIds;
import io.icewake.sink.internal.kind.MarkedPair;
import io.icewake.sink.internal.layout.OwnLayout;
import io.icewake.sink.internal.shape.RowShaper;
import io.icewake.sink.internal.shape.ShapedRead;
import io.icewake.sink.internal.work.CopyCrew;
import io.icewake.sink.internal.work.Place;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.sink.internal.work.WindowWriter;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.store.Fanout;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * Runs the jobs of a reshaping replica on a worker.
 *
 * @param rows gives whole rows of the target
 * @param partitionColumns gives the columns that its partitions are made of
 * @param recipe see {@link PartName}
 */
record PartsWriter(ShapedRead rows, RowShaper partitionColumns, String recipe)
    implements WindowWriter {

  /** The layout is the target as the window will leave it. */
  static PartsWriter of(MarkedPair pair, TableMetadata layout) {
    Definition definition = pair.definition();
    Schema source = pair.schema();
    FieldIds ids = FieldIds.of(layout.properties());
    return new PartsWriter(
        ShapedRead.of(
            pair.source(),
            ids.shaper(layout.schema(), source, definition),
            definition.filterOver(source)),
        ids.shaper(PartPlanner.columnsOf(layout.spec()), source, definition),
        PartName.recipe(
            List.of(
                pair.marker(null).toSummary(),
                SchemaParser.toJson(layout.schema()),
                PartitionSpecParser.toJson(layout.spec()),
                ids.encode(),
                OwnLayout.reading(layout))));
  }

  @Override
  public void write(TaskInput piece, FileIO sourceStore, TargetFiles target) {
    List<PartsJob> jobs =
        Stream.generate(() -> PartsJob.read(piece)).limit(piece.raw().readVarInt()).toList();
    new CopyCrew(sourceStore, target, jobs.stream().mapToLong(PartsJob::heapBytes))
        .map(
            jobs,
            jobs.get(0).task().location(),
            PartsJob::heapBytes,
            job -> run(job, new ChangeReader(sourceStore, rows.spec(), target.indexes()), target))
        .forEach(parts -> parts.forEach(target::add));
  }

  /** Returns the data files that it adds, so that those keep their order. */
  private List<DataFile> run(PartsJob job, ChangeReader reader, TargetFiles target)
      throws IOException {
    List<PartsJob.Part> parts = job.parts();
    if (job.isAdded()
        && (parts.isEmpty() || !parts.stream().allMatch(part -> isWhole(part.file(), target)))) {
      parts =
          new PartMaker(this, reader, target, Math.min(job.writingBytes(), target.memoryBytes()))
              .make(job.task().file()).stream()
                  .map(file -> new PartsJob.Part(file, List.of()))
                  .toList();
    }
    if (!parts.isEmpty() && !(job.isAdded() && job.task().deletesAfter().isEmpty())) {
      writePositions(job.task(), parts, reader, target);
    }
    return job.isAdded() ? parts.stream().map(PartsJob.Part::file).toList() : List.of();
  }

  private void writePositions(
      DataChangeTask task, List<PartsJob.Part> parts, ChangeReader reader, TargetFiles target) {
    Fanout fanout = Fanout.on(target.store(), target.table().location());
    DeadPositions dead =
        DeadPositions.of(
            task,
            reader,
            () -> leftOut(fanout.map(parts, part -> KeptRows.of(target.store(), part.file()))));
    RoaringBitmap positions = new RoaringBitmap();
    dead.positions().forEach(position -> positions.add((int) position));
    fanout.each(
        parts,
        part -> {
          RoaringBitmap kept =
              positions.isEmpty() ? positions : KeptRows.of(target.store(), part.file());
          PositionDeleteIndex places = Deletes.toPositionIndex(CloseableIterable.<Long>empty());
          KeptRows.placesIn(kept, positions).forEach((int place) -> places.delete(place));
          new DeadPositions(places, dead.areAll())
              .write(
                  part.file().location(),
                  Place.of(target.table().specs(), part.file()),
                  part.positions(),
                  rows.spec(),
                  target);
        });
  }

  /** The rows before the last kept one that no part has. */
  private static BitSet leftOut(List<RoaringBitmap> parts) {
    BitSet rows = BitSetUtil.bitsetOf(RoaringBitmap.or(parts.iterator()));
    rows.flip(0, rows.length());
    return rows;
  }

  private static boolean isWhole(DataFile part, TargetFiles target) {
    try {
      KeptRows.remember(part, KeptRows.read(target.store(), part));
      return true;
    } catch (RuntimeException e) {
      return false;
    }
  }
}
