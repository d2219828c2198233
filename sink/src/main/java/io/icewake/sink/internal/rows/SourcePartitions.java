package io.icewake.sink.internal.rows;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.read.ReadSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Groups tasks by partition where the target is partitioned as their files are. Each group then
 * needs one open file and no spill. Rows are still placed by their values, so a manifest that is
 * wrong costs only a file more.
 */
final class SourcePartitions {
  private SourcePartitions() {}

  /** One group of all tasks, unless their files have one spec that is like the target's. */
  static Collection<List<DataChangeTask>> group(
      List<DataChangeTask> tasks, ReadSpec rows, Table target) {
    List<Integer> specIds = tasks.stream().map(task -> task.file().specId()).distinct().toList();
    PartitionSpec spec = specIds.size() == 1 ? rows.specs().get(specIds.get(0)) : null;
    if (spec == null
        || !spec.isPartitioned()
        || !fields(spec, rows.rowSchema()).equals(fields(target.spec(), target.schema()))) {
      return List.of(tasks);
    }
    Map<List<@Nullable Object>, List<DataChangeTask>> groups = new LinkedHashMap<>();
    for (DataChangeTask task : tasks) {
      groups
          .computeIfAbsent(values(task.file().partition()), unused -> new ArrayList<>())
          .add(task);
    }
    return groups.values();
  }

  /** By name, since the rows have the target's names and the source's field ids. */
  private static Set<String> fields(PartitionSpec spec, Schema columns) {
    return spec.fields().stream()
        .map(field -> field.transform() + " " + columns.findColumnName(field.sourceId()))
        .collect(Collectors.toSet());
  }

  private static List<@Nullable Object> values(StructLike partition) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < partition.size(); i++) {
      values.add(partition.get(i, Object.class));
    }
    return values;
  }
}
