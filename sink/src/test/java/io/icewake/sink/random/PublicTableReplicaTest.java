package io.icewake.sink.random;

import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.PublicTables;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Replicas of tables that other engines wrote. */
class PublicTableReplicaTest {
  private final ThreadWorkers workers = new ThreadWorkers();

  @TempDir Path folder;

  @AfterEach
  void stopWorkers() {
    workers.close();
  }

  @PublicTables.Each
  void filesModeKeepsEqualityDeleteHandling(String name) {
    replicateStepwiseAndInOneGo(name, () -> Options.by(Caller.FLAG));
  }

  @PublicTables.Each
  void filesModeResolvesEqualityDeleteHandling(String name) {
    replicateStepwiseAndInOneGo(
        name, () -> Options.by(Caller.FLAG).with(EQUALITY_DELETES, EqualityDeleteHandling.RESOLVE));
  }

  static Stream<Arguments> tablesWithAUniqueKey() {
    return PublicTables.names().stream()
        .flatMap(name -> uniqueKey(name).stream().map(key -> Arguments.of(name, key)));
  }

  @ParameterizedTest(name = "{0} by {1}")
  @MethodSource("tablesWithAUniqueKey")
  @EnabledIfSystemProperty(named = "icewake.tables", matches = ".+")
  void rowsModeFollowsAUniqueKey(String name, List<String> key) {
    replicateStepwiseAndInOneGo(
        name, () -> Options.by(Caller.FLAG).with(MODE, Mode.ROWS.toString()).with(KEY, key));
  }

  @PublicTables.Each
  void filesModeFiltersMasksAndPartitions(String name) throws IOException {
    Table table = PublicTables.load(name);
    Schema schema = table.schema();
    List<NestedField> lasting =
        schema.columns().stream().filter(column -> isOriginal(table, column.name())).toList();
    NestedField first =
        schema.idToName().keySet().stream()
            .sorted()
            .filter(
                id ->
                    schema.accessorForField(id) != null
                        && isOriginal(table, schema.findColumnName(id)))
            .map(schema::findField)
            .filter(column -> column.type().toString().matches("int|long|string"))
            .findFirst()
            .orElseThrow();
    int id = first.fieldId();
    Set<Integer> except = new HashSet<>(Set.of(id));
    List<Shape.Item> items = new ArrayList<>(List.of(new Shape.Item(id, "sha256", "hashed")));
    lasting.stream()
        .filter(
            column ->
                column.fieldId() != id && !TypeUtil.ancestorFields(schema, id).contains(column))
        .reduce((one, later) -> later)
        .ifPresent(
            last -> {
              except.add(last.fieldId());
              items.add(new Shape.Item(last.fieldId(), null, "renamed"));
            });
    Shape shape = new Shape(except, items, fromTheMiddle(table, first));
    replicateStepwiseAndInOneGo(
        name,
        new Setup(
            () ->
                shape
                    .over(Options.by(Caller.FLAG), schema)
                    .with(MODE, "files")
                    .with(PARTITION_BY, "bucket(2, hashed)"),
            shape));
    ReplicaChecks.assertVerifies(
        TableAddresses.folder(folder.resolve("source").toString()),
        TableAddresses.folder(folder.resolve("whole").toString()));
  }

  /** Keeps about half of the rows. */
  private static Shape.Condition fromTheMiddle(Table table, NestedField column) {
    List<Object> values =
        StockReader.rows(
                table,
                table.currentSnapshot(),
                TypeUtil.select(table.schema(), Set.of(column.fieldId())))
            .stream()
            .map(row -> row.get(0) instanceof List<?> struct ? struct.get(0) : row.get(0))
            .filter(Objects::nonNull)
            .sorted()
            .toList();
    if (values.isEmpty()) {
      return Shape.Condition.on(column.fieldId(), "IS NOT NULL", Expressions::notNull);
    }
    Object middle = values.get(values.size() / 2);
    return Shape.Condition.on(
        column.fieldId(),
        ">= " + (middle instanceof String text ? "'" + text.replace("'", "''") + "'" : middle),
        name -> Expressions.greaterThanOrEqual(name, middle));
  }

  private void replicateStepwiseAndInOneGo(String name, Supplier<Options> options) {
    replicateStepwiseAndInOneGo(name, new Setup(options, Shape.WHOLE));
  }

  private void replicateStepwiseAndInOneGo(String name, Setup setup) {
    PublicTables.Replay replay = PublicTables.replay(name, folder.resolve("source"));
    while (replay.next()) {
      replicate(replay.folder(), folder.resolve("stepwise"), setup);
    }
    replicate(replay.folder(), folder.resolve("whole"), setup);
  }

  private void replicate(Path from, Path to, Setup setup) {
    TableAddress source = TableAddresses.folder(from.toString());
    TableAddress target = TableAddresses.folder(to.toString());
    Replicator replicator =
        new Replicator(source, target, setup.options(), new ReplicaListener() {});
    assertThat(IntStream.range(0, 20).anyMatch(window -> Faults.await(replicator.advance(workers))))
        .isTrue();
    ReplicaChecks.assertCaughtUp(source.load(), target.load(), setup);
  }

  /** The identifier fields, or else one column, if unique in every snapshot and never renamed. */
  private static Optional<List<String>> uniqueKey(String name) {
    Table table = PublicTables.load(name);
    Schema schema = table.schema();
    List<Rows> snapshots = new ArrayList<>();
    table.snapshots().forEach(snapshot -> snapshots.add(StockReader.rows(table, snapshot)));
    Stream<List<String>> columns =
        schema.columns().stream()
            .filter(column -> column.type().isPrimitiveType())
            .filter(column -> !column.type().toString().matches("float|double"))
            .map(column -> List.of(column.name()));
    return Stream.concat(Stream.of(TestTable.of(table).key()), columns)
        .filter(key -> !key.isEmpty() && key.stream().allMatch(column -> isOriginal(table, column)))
        .filter(
            key ->
                snapshots.stream()
                    .noneMatch(rows -> rows.project(schema, schema.select(key)).hasDuplicates()))
        .findFirst();
  }

  private static boolean isOriginal(Table table, String column) {
    int id = table.schema().findField(column).fieldId();
    return table.schemas().values().stream().allMatch(old -> column.equals(old.findColumnName(id)));
  }
}
