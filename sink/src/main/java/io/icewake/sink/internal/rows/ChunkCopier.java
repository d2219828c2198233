package io.icewake.sink.internal.rows;

import static java.util.Objects.requireNonNull;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.serializers.internal.PackedStats;
import io.icewake.sink.internal.layout.FilePlace;
import io.icewake.sink.internal.parquet.ChunkSink;
import io.icewake.sink.internal.parquet.ChunkSource;
import io.icewake.sink.internal.parquet.ColumnMap;
import io.icewake.sink.internal.parquet.RowSplitter;
import io.icewake.sink.internal.shape.ShapedRead;
import io.icewake.sink.internal.work.Place;
import io.icewake.sink.internal.work.PositionWriter;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.source.internal.plan.WindowPlan;
import io.icewake.source.internal.read.ChangeReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Adds the rows of Parquet files to the target without decoding them, by joining their row groups.
 * It takes only a file whose chunks are much what the target's own writer would make of its rows.
 */
final class ChunkCopier {
  /** A piece of row groups this large has about {@link #MOST_SMALL_FILES} of them. */
  private static final long LARGE_GROUP_BYTES = 2 << 20;

  /**
   * A file that turns out not to suit is opened twice, and its writer has likely made the next too.
   */
  private static final int MOST_MISFITS = 2;

  private static final int MOST_SMALL_FILES = 64;
  private static final int LEAST_GROUP_ROWS = 1000;

  private final ShapedRead rows;
  private final ChangeReader reader;
  private final TargetFiles files;
  private final Table target;
  private final Scope scope;
  private final long fileBytes;
  private @Nullable Joined open;
  private int misfits;

  /** The files of a window that may be copied. */
  enum Scope {
    NONE,
    WITHOUT_DELETES,
    /** Dead rows are copied too, and get position deletes: the commit has delete files anyway. */
    ALL;

    static Scope of(Table source, TableMetadata target, Expression filter, WindowPlan plan) {
      Map<String, String> settings = unseenSettings(target.properties());
      if (filter.op() != Expression.Operation.TRUE
          || !settings.equals(unseenSettings(source.properties()))
          || settings.keySet().stream().anyMatch(name -> name.contains("bloom-filter"))) {
        return NONE;
      }
      return plan.tasks().stream().anyMatch(KeyDeleteTask.class::isInstance)
          ? ALL
          : WITHOUT_DELETES;
    }

    /** Those that a footer does not show. */
    private static Map<String, String> unseenSettings(Map<String, String> properties) {
      Map<String, String> settings = new HashMap<>(properties);
      settings.keySet().removeIf(name -> !name.startsWith("write.parquet."));
      settings.remove(TableProperties.PARQUET_COMPRESSION);
      settings.remove(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES);
      return settings;
    }
  }

  /** A new file, whose row groups all have one schema. */
  private final class Joined {
    final Place place;
    final MessageType schema;
    final ChunkSink sink;
    final PositionDeleteIndex dead = Deletes.toPositionIndex(CloseableIterable.<Long>empty());
    long rowCount;
    long bytes;

    Joined(Place place, MessageType schema) {
      this.place = place;
      this.schema = schema;
      String name = FileFormat.PARQUET.addExtension(files.uniqueName());
      this.sink = new ChunkSink(target.io().newOutputFile(place.location(target, name)));
    }
  }

  ChunkCopier(ShapedRead rows, ChangeReader reader, TargetFiles files, Scope scope) {
    this.rows = rows;
    this.reader = reader;
    this.files = files;
    this.target = files.table();
    this.scope = scope;
    this.fileBytes = NewFiles.fileBytes(target.properties());
  }

  /** Returns the tasks that are left to be read row by row. */
  List<DataChangeTask> copyWhatSuits(List<DataChangeTask> tasks) throws IOException {
    Optional<List<ColumnMap.Wanted>> wanted =
        scope != Scope.NONE && InsertWriter.format(target) == FileFormat.PARQUET
            ? ColumnMap.wanted(rows.shaper(), target.schema())
            : Optional.empty();
    if (wanted.isEmpty()) {
      return tasks;
    }
    List<DataChangeTask> left = new ArrayList<>();
    try {
      for (List<DataChangeTask> group : SourcePartitions.group(tasks, rows.spec(), target)) {
        long added =
            group.stream().filter(task -> task.kind() == DataChangeTask.Kind.ADDED).count();
        Map<Boolean, List<DataChangeTask>> worthIt =
            group.stream().collect(Collectors.partitioningBy(task -> isWorthIt(task, added)));
        left.addAll(requireNonNull(worthIt.get(false)));
        reader.expect(requireNonNull(worthIt.get(true)));
        for (DataChangeTask task : requireNonNull(worthIt.get(true))) {
          if (misfits == MOST_MISFITS || !copy(task, wanted.get())) {
            left.add(task);
          }
        }
      }
      finish();
    } finally {
      IOUtils.closeQuietly(open == null ? null : open.sink);
    }
    return left;
  }

  /** Many small files are better merged. */
  private boolean isWorthIt(DataChangeTask task, long addedFiles) {
    DataFile file = task.file();
    int groups = file.splitOffsets() == null ? 1 : Math.max(1, file.splitOffsets().size());
    return task.kind() == DataChangeTask.Kind.ADDED
        && file.format() == FileFormat.PARQUET
        && task.length() <= fileBytes
        && (scope == Scope.ALL || task.deletesAfter().isEmpty())
        && (file.fileSizeInBytes() / groups >= LARGE_GROUP_BYTES
            || (addedFiles <= MOST_SMALL_FILES && file.recordCount() / groups >= LEAST_GROUP_ROWS)
            || addedFiles * groups == 1);
  }

  private boolean copy(DataChangeTask task, List<ColumnMap.Wanted> wanted) throws IOException {
    Optional<Place> place =
        FilePlace.of(task.file(), rows.spec(), rows.shaper(), target.schema(), target.spec());
    if (place.isEmpty()) {
      return false;
    }
    try (ChunkSource source =
        reader.storesPlainly(task.file())
            ? new ChunkSource(reader.open(task.file()).input())
            : null) {
      Optional<ColumnMap> columns =
          source != null && source.suits(target.properties())
              ? ColumnMap.of(source.schema(), wanted)
              : Optional.empty();
      // A later delete goes to the partition of its row's values, and would miss a stray row.
      if (source == null
          || columns.isEmpty()
          || (target.spec().isPartitioned() && !reader.liesInItsPartition(task))) {
        misfits++;
        return false;
      }
      ChangeReader.Span span = reader.span(task);
      if (span.dead().cardinality() >= RewriteGroups.DEAD_SHARE * (span.end() - span.first())) {
        return false;
      }
      Joined file = fileFor(place.get(), columns.get().schema(), task.length());
      try (RowSplitter splitter =
          new RowSplitter(target, List.of(file.sink), files.memoryBytes() / 2, false)) {
        splitter.split(
            source,
            columns.get(),
            List.of(RoaringBitmap.bitmapOfRange(span.first(), span.end())),
            0);
      }
      span.dead().stream()
          .forEach(position -> file.dead.delete(file.rowCount + position - span.first()));
      file.rowCount += span.end() - span.first();
      file.bytes += task.length();
      return true;
    } catch (IOException e) {
      throw new IOException(
          "Cannot copy the rows of " + task.location() + " into " + target.location(), e);
    }
  }

  private Joined fileFor(Place place, MessageType schema, long bytes) throws IOException {
    if (open != null
        && !(open.place.equals(place)
            && open.schema.equals(schema)
            && open.bytes + bytes <= fileBytes)) {
      finish();
    }
    if (open == null) {
      open = new Joined(place, schema);
    }
    return open;
  }

  private void finish() throws IOException {
    if (open != null) {
      DataFile file =
          open.sink.finish(
              Map.of(), target.schema(), MetricsConfig.forTable(target), open.place.dataFile());
      files.add(PackedStats.pack(file));
      new PositionWriter(files).write(file.location(), open.place, open.dead);
      open = null;
    }
  }
}
