package io.icewake.sink.internal.rows;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.sink.internal.kind.Definition;
import io.icewake.sink.internal.kind.FieldIds;
import io.icewake.sink.internal.shape.Selection;
import io.icewake.sink.internal.shape.ShapedRead;
import io.icewake.sink.internal.work.PieceMemory;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.KeyScope;
import io.icewake.source.internal.plan.Specs;
import io.icewake.source.internal.plan.Splits;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlan;
import io.icewake.source.internal.plan.WindowPlanner;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Plans one window of rows mode. Every change becomes an equality delete of a key, an insert, or
 * both. An equality delete reaches only older commits, so the order of writing does not matter.
 */
final class RowsWindow {
  private final Table source;
  private final Table target;
  private final TableMetadata layout;
  private final Schema schema;
  private final Definition definition;

  /**
   * Starts a plan.
   *
   * @param layout the target as the window will leave it
   * @param schema the source's columns
   */
  RowsWindow(
      Table source, Table target, TableMetadata layout, Schema schema, Definition definition) {
    this.source = source;
    this.target = target;
    this.layout = layout;
    this.schema = schema;
    this.definition = definition;
  }

  /** How far the deletes that this mode writes for known rows reach, in the source's field ids. */
  static KeyScope keyScope(@Nullable Table target, TableMetadata layout, List<Integer> keyIds) {
    Map<Integer, Set<String>> partitioning = new HashMap<>();
    if (target != null && isInOneSpec(target, layout)) {
      FieldIds.of(layout.properties())
          .targetBySource()
          .forEach(
              (sourceId, targetId) ->
                  partitioning.put(
                      sourceId,
                      layout.spec().getFieldsBySourceId(targetId).stream()
                          .map(field -> field.transform().toString())
                          .collect(Collectors.toSet())));
    }
    return new KeyScope(Set.copyOf(keyIds), partitioning);
  }

  /** Applies a difference to a target that equals the window's start. */
  WindowWork follow(WindowPlan plan, Homes homes) {
    return work(plan, homes, FileChanges.NONE);
  }

  /** Replaces whatever the target holds with a whole snapshot. */
  WindowWork load(WindowPlan plan, Homes homes, Lease lease) {
    return work(
        plan,
        homes,
        new WindowPlanner().files(target, new Window(target.currentSnapshot(), null), lease));
  }

  private WindowWork work(WindowPlan plan, Homes homes, FileChanges removed) {
    List<WindowWork.Piece> pieces =
        Splits.pack(plan.tasks(), WindowWork.PIECE_BYTES, homes).stream()
            .map(
                tasks ->
                    new WindowWork.Piece(
                        tasks.stream().mapToLong(ChangeTask::length).sum(),
                        PieceMemory.forRows(tasks),
                        homes.of(tasks),
                        out -> out.writeTasks(tasks)))
            .toList();
    return new WindowWork(
        writer(plan),
        pieces,
        plan.tasks().size(),
        written ->
            new FileChanges(
                removed.removedData(),
                written.data(),
                removed.removedDeletes(),
                written.deletes()));
  }

  private RowsWriter writer(WindowPlan plan) {
    FieldIds ids = FieldIds.of(layout.properties());
    Selection selection = definition.selection();
    Schema columns = selection.project(schema);
    Set<Integer> key =
        definition.keyIds().stream()
            .map(id -> ids.targetId(selection.standIn(columns, id).orElseThrow()))
            .collect(Collectors.toSet());
    Set<Integer> partitionColumns = Specs.sourceIds(layout.spec());
    boolean oneSpec = isInOneSpec(target, layout);
    Set<Integer> deleteColumns = new HashSet<>(key);
    if (oneSpec) {
      deleteColumns.addAll(partitionColumns);
    }
    Schema deleteSchema = TypeUtil.select(layout.schema(), deleteColumns);
    return new RowsWriter(
        rows(ids, layout.schema()),
        rows(ids, deleteSchema),
        deleteSchema,
        List.copyOf(new TreeSet<>(key)),
        oneSpec,
        oneSpec && key.containsAll(partitionColumns),
        ChunkCopier.Scope.of(source, layout, definition.filterOver(schema), plan));
  }

  /** A delete that is scoped to a partition misses the rows in any other spec. */
  private static boolean isInOneSpec(Table target, TableMetadata layout) {
    return Set.of(layout.defaultSpecId()).containsAll(Specs.withLiveData(target));
  }

  private ShapedRead rows(FieldIds ids, Schema targetColumns) {
    return ShapedRead.of(
        source, ids.shaper(targetColumns, schema, definition), definition.filterOver(schema));
  }
}
