package io.icewake.source.internal.file;

import java.io.IOException;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntConsumer;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.InputFile;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * One {@code int} or {@code long} column of a Parquet file, as a row that moves through it. Most
 * keys are such a column, and Iceberg's reader would make an object of each value.
 */
public final class IntegerColumn implements StructLike {
  private static final int INTERRUPT_CHECK_MASK = 0xFFFF;

  private final InputFile file;
  private final int leaf;
  private final boolean givesLongs;
  private long value;
  private boolean present;

  IntegerColumn(InputFile file, int leaf, boolean givesLongs) {
    this.file = file;
    this.leaf = leaf;
    this.givesLongs = givesLongs;
  }

  /**
   * Stands on each row of some row groups in turn, and tells its position.
   *
   * @param groups is given the positions at which a row group starts and ends
   */
  public void forEach(BiPredicate<Long, Long> groups, IntConsumer visitor) throws IOException {
    try (ParquetFileReader reader = new InputStreamAdapter(file.newStream()).open(file)) {
      ColumnDescriptor column = reader.getFileMetaData().getSchema().getColumns().get(leaf);
      reader.setRequestedSchema(List.of(column));
      long first = 0;
      for (int group = 0; group < reader.getRowGroups().size(); group++) {
        long end = first + reader.getRowGroups().get(group).getRowCount();
        if (end > first && groups.test(first, end)) {
          try (PageReadStore pages = reader.readRowGroup(group)) {
            if (pages.getPageReader(column).getTotalValueCount() != end - first) {
              throw ReadFailure.damaged(
                  file.location(), "a column has other rows than its row group");
            }
            walk(ColumnValues.reader(reader, pages, column), (int) first, (int) end, visitor);
          }
        }
        first = end;
      }
    }
  }

  public boolean isPresent() {
    return present;
  }

  public long value() {
    return value;
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public <T> @Nullable T get(int position, Class<T> type) {
    return present ? type.cast(givesLongs ? (Object) value : (Object) (int) value) : null;
  }

  @Override
  public <T> void set(int position, T other) {
    throw new UnsupportedOperationException("Cannot change a file's row");
  }

  private void walk(ColumnReader values, int first, int end, IntConsumer visitor) {
    int defined = values.getDescriptor().getMaxDefinitionLevel();
    boolean storesLongs =
        values.getDescriptor().getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT64;
    for (int position = first; position < end; position++) {
      if ((position & INTERRUPT_CHECK_MASK) == INTERRUPT_CHECK_MASK
          && Thread.currentThread().isInterrupted()) {
        throw new ReadFailure(file.location(), "interrupted");
      }
      present = values.getCurrentDefinitionLevel() == defined;
      if (present) {
        value = storesLongs ? values.getLong() : values.getInteger();
      }
      visitor.accept(position);
      values.consume();
    }
  }
}
