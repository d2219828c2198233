package io.icewake.sink.random;

import io.icewake.sink.internal.filter.RowFilter;
import io.icewake.sink.internal.replica.Mode;
import io.icewake.sink.internal.replica.ReplicaOptions;
import io.icewake.sink.internal.replica.ReplicaOptions.EqualityDeletes;
import io.icewake.source.internal.base.Columns;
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
record Setup(Supplier<ReplicaOptions.Builder> builder, List<Integer> columnIds, boolean filtered) {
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
    EqualityDeletes deletes = random.nextBoolean() ? EqualityDeletes.KEEP : EqualityDeletes.RESOLVE;
    Integer version = random.nextInt(3) == 0 ? 3 : null;
    return new Setup(
        () ->
            ReplicaOptions.builder()
                .mode(Mode.FILES)
                .equalityDeletes(deletes)
                .formatVersion(version)
                .pin(pin),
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
            ReplicaOptions.builder()
                .mode(Mode.ROWS)
                .columns(columnIds.stream().map(schema::findColumnName).toList())
                .filter(filtered ? new AtLeastTen(schema.findColumnName(AMOUNT)) : null)
                .partitionBy(partitionBy)
                .fileFormat(format)
                .neverSkip(neverSkip)
                .pin(pin),
        columnIds,
        filtered);
  }

  ReplicaOptions options() {
    return builder.get().build();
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
