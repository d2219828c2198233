package io.icewake.benchmarks.data;

import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A table of 103 columns in 4 files, each of which has rows for all 1,000 values of {@code p}. */
public final class ManyColumns {
  private static final int COLUMNS = 103;
  private static final int FILES = 4;
  private static final List<Type> TYPES =
      List.of(Types.LongType.get(), Types.DoubleType.get(), Types.StringType.get());
  private static final Schema SCHEMA =
      new Schema(IntStream.range(0, COLUMNS).mapToObj(ManyColumns::column).toList());

  private ManyColumns() {}

  public static Digest rows(Table table) {
    return Oracle.rows(table, ManyColumns::hash);
  }

  static void generate(Path folder, double scale) {
    Table table = Folders.create(folder, SCHEMA, PartitionSpec.unpartitioned());
    long rows = Dataset.scaled(30_000, scale);
    AppendFiles append = table.newAppend();
    for (int file = 0; file < FILES; file++) {
      LongStream ids = LongStream.range(file * rows, (file + 1) * rows);
      append.appendFile(
          Orders.write(table, ids.mapToObj(ManyColumns::row), List.of()).dataFiles()[0]);
    }
    append.commit();
  }

  private static NestedField column(int position) {
    return switch (position) {
      case 0 -> NestedField.required(1, "id", Types.LongType.get());
      case 1 -> NestedField.required(2, "p", Types.IntegerType.get());
      default -> NestedField.optional(position + 1, "c" + position, TYPES.get(position % 3));
    };
  }

  private static RowData row(long id) {
    SplittableRandom random = new SplittableRandom(id);
    GenericRowData row = new GenericRowData(COLUMNS);
    row.setField(0, id);
    row.setField(1, (int) (id % 1000));
    for (int position = 2; position < COLUMNS; position++) {
      long number = random.nextLong(100_000);
      row.setField(
          position,
          switch (position % 3) {
            case 0 -> (Object) number;
            case 1 -> (Object) (number / 4.0);
            default -> StringData.fromString("item-" + number);
          });
    }
    return row;
  }

  private static long hash(RowData row) {
    long hash = Digest.mix(Digest.mix(row.getLong(0)) + row.getInt(1));
    for (int position = 2; position < COLUMNS; position++) {
      long value =
          switch (position % 3) {
            case 0 -> row.getLong(position);
            case 1 -> Double.doubleToLongBits(row.getDouble(position));
            default -> Digest.hash(row.getString(position).toBytes());
          };
      hash = Digest.mix(hash + value);
    }
    return hash;
  }
}
