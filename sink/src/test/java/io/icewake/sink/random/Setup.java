package io.icewake.sink.random;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.PIN;
import static io.icewake.sink.internal.options.ReplicaOptions.READ_COMPACTIONS;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;

import io.icewake.sink.internal.filter.RowFilter;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Options;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A replica's options, and what they mean by field id, which the checks work out on their own.
 *
 * @param columnIds the top-level columns that the replica holds, or none for all
 */
record Setup(Supplier<Options> builder, List<Integer> columnIds, boolean filtered) {
  private static final int ID = 1;
  private static final int TENANT = 2;
  private static final int REGION = 3;
  private static final int AMOUNT = 4;
  private static final int PLACE = 6;

  /** The columns that options may name, whose loss would rightly stop the job. */
  static final List<Integer> NAMED_COLUMNS = List.of(ID, TENANT, REGION, AMOUNT, PLACE);

  /** Names its column in words, as a user's filter does. */
  private record AtLeastTen(String column) implements RowFilter {
    @Override
    public String text() {
      return column + " >= 10";
    }

    @Override
    public Expression resolve(Schema schema) {
      return Expressions.greaterThanOrEqual(Columns.find(schema, column).name(), 10);
    }
  }

  static Setup files(Random random, String pin) {
    EqualityDeleteHandling deletes =
        random.nextBoolean() ? EqualityDeleteHandling.KEEP : EqualityDeleteHandling.RESOLVE;
    Integer version = random.nextInt(3) == 0 ? 3 : null;
    return new Setup(
        () ->
            Options.by(Caller.FLAG)
                .with(MODE, Mode.FILES.toString())
                .with(EQUALITY_DELETES, deletes)
                .with(FORMAT_VERSION, version)
                .with(PIN, pin),
        List.of(),
        false);
  }

  /** The options keep the names that the columns have now, through any later renaming. */
  static Setup rows(Random random, String pin, Schema schema) {
    List<Integer> columnIds =
        random.nextInt(3) == 0 ? List.of(ID, TENANT, REGION, PLACE) : List.of();
    boolean filtered = random.nextInt(3) == 0;
    String partitionBy =
        switch (random.nextInt(5)) {
          case 0 -> schema.findColumnName(REGION);
          case 1 -> "bucket(3, " + schema.findColumnName(ID) + ")";
          case 2 -> schema.findColumnName(TENANT) + ", " + schema.findColumnName(REGION);
          default -> null;
        };
    FileFormat format = random.nextInt(3) == 0 ? FileFormat.AVRO : null;
    boolean neverSkip = random.nextInt(5) == 0;
    return new Setup(
        () ->
            Options.by(Caller.FLAG)
                .with(MODE, Mode.ROWS.toString())
                .with(COLUMNS, columnIds.stream().map(schema::findColumnName).toList())
                .with(WHERE, filtered ? new AtLeastTen(schema.findColumnName(AMOUNT)) : null)
                .with(PARTITION_BY, partitionBy)
                .with(FILE_FORMAT, format)
                .with(READ_COMPACTIONS, neverSkip)
                .with(PIN, pin),
        columnIds,
        filtered);
  }

  Options options() {
    return builder.get();
  }

  Expression filter(Schema current) {
    return filtered
        ? Expressions.greaterThanOrEqual(current.findColumnName(AMOUNT), 10)
        : Expressions.alwaysTrue();
  }

  List<NestedField> columns(Schema current) {
    return current.columns().stream()
        .filter(column -> columnIds.isEmpty() || columnIds.contains(column.fieldId()))
        .toList();
  }
}
