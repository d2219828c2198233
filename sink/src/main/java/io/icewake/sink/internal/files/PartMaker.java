package io.icewake.sink.internal.files;

import io.icewake.serializers.internal.PackedStats;
import io.icewake.sink.internal.files.PartPlanner.PlannedPart;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.parquet.ChunkSink;
import io.icewake.sink.internal.parquet.ChunkSource;
import io.icewake.sink.internal.parquet.ColumnMap;
import io.icewake.sink.internal.parquet.RowSplitter;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.store.Fanout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.roaringbitmap.RoaringBitmap;

/** Writes the parts of one source file. */
final class PartMaker {
  /**
   * For an open file and the buffers of one chunk. With more parts than fit, it takes several
   * passes.
   */
  private static final long LEAST_BYTES_PER_PART = 256 << 10;

  private final PartsWriter window;
  private final ChangeReader reader;
  private final TargetFiles files;
  private final Table target;
  private final long heapBytes;

  PartMaker(PartsWriter window, ChangeReader reader, TargetFiles files, long heapBytes) {
    this.window = window;
    this.reader = reader;
    this.files = files;
    this.target = files.table();
    this.heapBytes = heapBytes;
  }

  List<DataFile> make(DataFile file) throws IOException {
    List<PlannedPart> planned = new PartPlanner(window, reader, target.spec()).plan(file);
    String origin = PartName.origin(Position.uuid(target), file);
    String group = files.uniqueName();
    int perPass =
        (int) Math.max(1, Math.min(RowSplitter.MAX_SINKS, heapBytes / 2 / LEAST_BYTES_PER_PART));
    List<DataFile> parts = new ArrayList<>();
    while (parts.size() < planned.size()) {
      List<PlannedPart> pass =
          planned.subList(parts.size(), Math.min(planned.size(), parts.size() + perPass));
      List<ChunkSink> sinks = new ArrayList<>();
      for (PlannedPart part : pass) {
        PartName name =
            new PartName(
                origin, window.recipe(), group, parts.size() + sinks.size() + 1, planned.size());
        sinks.add(
            new ChunkSink(
                target.io().newOutputFile(part.place().location(target, name.fileName()))));
      }
      try {
        fill(file, pass.stream().map(PlannedPart::rows).toList(), sinks);
        parts.addAll(finish(pass, sinks));
      } catch (IOException | RuntimeException e) {
        throw new IllegalStateException(
            "Cannot reshape " + file.location() + " into " + target.location(), e);
      } finally {
        IOUtils.closeAllQuietly(sinks);
      }
    }
    return parts;
  }

  private void fill(DataFile file, List<RoaringBitmap> rows, List<ChunkSink> sinks)
      throws IOException {
    boolean hidesRows = window.rows().spec().filter().op() != Expression.Operation.TRUE;
    try (RowSplitter splitter = new RowSplitter(target, sinks, heapBytes / 2, hidesRows)) {
      Optional<List<ColumnMap.Wanted>> wanted =
          file.format() == FileFormat.PARQUET
              ? ColumnMap.wanted(window.rows().shaper(), target.schema())
              : Optional.empty();
      if (wanted.isPresent() && reader.storesPlainly(file)) {
        try (ChunkSource source = new ChunkSource(reader.open(file).input())) {
          Optional<ColumnMap> columns = ColumnMap.of(source.schema(), wanted.get());
          if (columns.isPresent()) {
            splitter.split(source, columns.get(), rows, 0);
            return;
          }
        }
      }
      new RowBatches(reader, window.rows().shaper(), target, heapBytes / 2)
          .split(file, rows, splitter);
    }
  }

  /** A distant store takes each file as it ends, so they end together. */
  private List<DataFile> finish(List<PlannedPart> pass, List<ChunkSink> sinks) {
    MetricsConfig metrics = MetricsConfig.forTable(target);
    return Fanout.on(files.store(), target.location())
        .map(
            IntStream.range(0, pass.size()).boxed().toList(),
            i -> {
              RoaringBitmap rows = pass.get(i).rows();
              try {
                DataFile part =
                    sinks
                        .get(i)
                        .finish(
                            KeptRows.toFooter(rows),
                            target.schema(),
                            metrics,
                            pass.get(i).place().dataFile());
                KeptRows.remember(part, rows);
                return PackedStats.pack(part);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }
}
