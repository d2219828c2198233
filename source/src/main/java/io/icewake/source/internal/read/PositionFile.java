package io.icewake.source.internal.read;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.DeleteScope;
import io.icewake.source.internal.file.DeletionVectors;
import io.icewake.source.internal.file.ReadFailure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteIndexUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;

/** A decoded position delete file or deletion vector. Nothing may change its indexes. */
record PositionFile(Map<String, PositionDeleteIndex> byDataFile, long estimatedBytes) {
  private static final Schema COLUMNS =
      new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
  private static final int BYTES_PER_DATA_FILE = 600;
  private static final int BYTES_PER_POSITION = 4;

  static PositionFile read(FileIO io, ReadSpec spec, DeleteFile file) {
    try {
      return ContentFileUtil.isDV(file)
          ? new PositionFile(
              Map.of(file.referencedDataFile(), DeletionVectors.read(io, file)),
              BYTES_PER_DATA_FILE + 2L * file.contentSizeInBytes())
          : readRows(new TableFile(io, spec, file), file);
    } catch (RuntimeException e) {
      throw ReadFailure.naming(file.location(), e);
    }
  }

  static PositionFile of(String dataFile, PositionDeleteIndex positions) {
    return new PositionFile(
        Map.of(dataFile, positions),
        BYTES_PER_DATA_FILE + BYTES_PER_POSITION * positions.cardinality());
  }

  static PositionDeleteIndex newIndex() {
    return PositionDeleteIndexUtil.merge(List.of());
  }

  PositionDeleteIndex of(String dataFile) {
    return byDataFile.getOrDefault(dataFile, PositionDeleteIndex.empty());
  }

  private static PositionFile readRows(TableFile file, DeleteFile metadata) {
    Map<String, PositionDeleteIndex> indexes = new HashMap<>();
    try (RowCursor<RowData> rows =
        file.rows(RowModel.FLINK, COLUMNS, ByteRange.WHOLE, Positions.all())) {
      StringData path = StringData.fromString("");
      PositionDeleteIndex index = newIndex();
      while (rows.hasNext()) {
        RowData row = rows.next();
        // Rows are sorted by path, so it seldom needs decoding.
        if (!path.equals(row.getString(0))) {
          String location = row.getString(0).toString();
          path = StringData.fromString(location);
          index = indexes.computeIfAbsent(location, absent -> newIndex());
        }
        index.delete(row.getLong(1));
      }
    }
    Optional<String> only = DeleteScope.dataFile(metadata);
    if (only.isPresent() && !Set.of(only.get()).containsAll(indexes.keySet())) {
      throw new Refusal(
          "Cannot apply %s: its manifest says that it deletes only from %s, and it names other files. Have the table's writer rewrite its position deletes",
          metadata.location(), only.get());
    }
    return new PositionFile(
        indexes,
        (long) BYTES_PER_DATA_FILE * indexes.size()
            + BYTES_PER_POSITION * file.stored().rowCount());
  }
}
