package io.icewake.source.internal.read;

import io.icewake.source.internal.file.ReadFailure;
import io.icewake.source.internal.file.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/** Finds the byte ranges of a file that hold given rows, without decoding a column. */
final class RowGroups {
  static final Schema POSITION = new Schema(MetadataColumns.ROW_POSITION);

  private final TableFile file;
  private final Map<Long, Long> firstPositions = new HashMap<>();

  RowGroups(TableFile file) {
    this.file = file;
  }

  /** Adjacent row groups, which hold the positions from {@code first} up to {@code end}. */
  record Run(ByteRange bytes, long first, long end) {}

  /**
   * The parts of a range that hold wanted rows. When all rows are wanted and the caller does not
   * need them {@code numbered}, the positions of a part of the file are not looked up.
   */
  List<Run> runs(ByteRange asked, Positions wanted, boolean numbered) {
    if (wanted.isEmpty()) {
      return List.of();
    }
    StoredFile stored = file.stored();
    ByteRange range = asked.within(stored.length());
    if (range.start() == range.end()) {
      return List.of();
    }
    if (wanted.isAll()) {
      long rows = range.covers(stored.length()) ? stored.rowCount() : 0;
      long first = numbered ? firstPosition(range.start()) : 0;
      return List.of(new Run(range, first, first + rows));
    }
    List<Run> runs = new ArrayList<>();
    bisect(boundaries(range), wanted, runs);
    return runs;
  }

  /** All of a range, with its positions. */
  Run whole(ByteRange asked) {
    ByteRange range = asked.within(file.stored().length());
    return new Run(range, firstPosition(range.start()), firstPosition(range.end()));
  }

  private List<Long> boundaries(ByteRange range) {
    List<Long> boundaries = new ArrayList<>(List.of(range.start(), range.end()));
    List<Long> offsets = file.metadata().splitOffsets();
    if (offsets != null) {
      offsets.stream()
          .skip(1) // Only a header lies before the first.
          .filter(offset -> offset > range.start() && offset < range.end())
          .distinct()
          .forEach(boundaries::add);
    }
    Collections.sort(boundaries);
    return boundaries;
  }

  // Each boundary that is looked up costs a read of the footer, so look only where a row group
  // could fit between two wanted rows.
  private void bisect(List<Long> boundaries, Positions wanted, List<Run> runs) {
    int groups = boundaries.size() - 1;
    ByteRange bytes = new ByteRange(boundaries.get(0), boundaries.get(groups));
    Run run = new Run(bytes, firstPosition(bytes.start()), firstPosition(bytes.end()));
    if (wanted.next(run.first()) >= run.end()) {
      return;
    }
    long halfGroup = (run.end() - run.first()) / groups / 2;
    if (groups > 1 && wanted.hasGap(run.first(), run.end(), halfGroup)) {
      bisect(boundaries.subList(0, groups / 2 + 1), wanted, runs);
      bisect(boundaries.subList(groups / 2, groups + 1), wanted, runs);
    } else if (!runs.isEmpty() && runs.get(runs.size() - 1).bytes().end() == bytes.start()) {
      Run before = runs.remove(runs.size() - 1);
      ByteRange both = new ByteRange(before.bytes().start(), bytes.end());
      runs.add(new Run(both, before.first(), run.end()));
    } else {
      runs.add(run);
    }
  }

  /** The number of rows that belong to the bytes before an offset. */
  private long firstPosition(long offset) {
    return offset == 0 ? 0 : firstPositions.computeIfAbsent(offset, this::lookUp);
  }

  private long lookUp(long offset) {
    ContentFile<?> metadata = file.metadata();
    long length = file.stored().length();
    if (offset < length) {
      try (CloseableIterable<Record> rows = open(offset, length)) {
        Iterator<Record> iterator = rows.iterator();
        if (iterator.hasNext()) {
          long position = iterator.next().get(0, Long.class);
          // Iceberg numbers Avro rows from zero when a range starts inside the header's sync
          // marker, though the first block is then not part of the range.
          return position == 0 && metadata.format() == FileFormat.AVRO ? count(offset) : position;
        }
      } catch (IOException | RuntimeException e) {
        throw ReadFailure.naming(metadata.location(), e);
      }
    }
    return file.stored().rowCount();
  }

  private long count(long end) {
    try (CloseableIterable<Record> rows = open(0, end)) {
      long count = 0;
      for (Iterator<Record> iterator = rows.iterator(); iterator.hasNext(); iterator.next()) {
        count++;
      }
      return count;
    } catch (IOException | RuntimeException e) {
      throw ReadFailure.naming(file.metadata().location(), e);
    }
  }

  private CloseableIterable<Record> open(long start, long end) {
    return file.open(
        RowModel.GENERIC, POSITION, new ByteRange(start, end), Expressions.alwaysTrue());
  }
}
