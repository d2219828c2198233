package io.icewake.sink.internal.mirror;

import io.icewake.sink.internal.table.TableSeed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The empty table on which a source's history can be replayed. A catalog gives its schema and its
 * spec the id 0 for good, so they are the source's of that id, or else like none of the source's.
 */
final class Seeds {
  private static final String STAND_IN = "icewake_gap_0";

  private Seeds() {}

  static TableSeed of(TableMetadata source, Map<String, String> properties) {
    PartitionSpec first = source.spec(0);
    Schema schema = source.schemasById().getOrDefault(0, standIn(source, first));
    PartitionSpec spec = PartitionSpec.unpartitioned();
    if (first != null && LayoutReplay.fits(first, schema)) {
      spec = first.toUnbound().bind(schema);
    } else if (!schema.columns().isEmpty()) {
      spec =
          PartitionSpec.builderFor(schema)
              .alwaysNull(schema.columns().get(0).name(), STAND_IN)
              .build();
    }
    int oldest =
        source.snapshots().stream()
            .mapToInt(FencedUpdates::formatOf)
            .min()
            .orElse(source.formatVersion());
    Map<String, String> all = new HashMap<>(properties);
    all.put(
        TableProperties.FORMAT_VERSION,
        Integer.toString(
            Math.max(oldest, LayoutReplay.formatOf(source, List.of(schema), List.of()))));
    return new TableSeed(schema, spec, all);
  }

  /** Flat and without gaps, so that the catalog leaves the spec's columns their ids. */
  private static Schema standIn(TableMetadata source, @Nullable PartitionSpec spec) {
    Map<Integer, NestedField> partitioned = new HashMap<>();
    for (PartitionField field : spec == null ? List.<PartitionField>of() : spec.fields()) {
      int id = field.sourceId();
      source.schemas().stream()
          .filter(schema -> schema.findField(id) != null)
          .forEach(
              schema ->
                  partitioned.put(
                      id,
                      NestedField.optional(
                          id, schema.findColumnName(id), schema.findType(id), STAND_IN)));
    }
    return new Schema(
        IntStream.rangeClosed(1, partitioned.keySet().stream().reduce(1, Math::max))
            .mapToObj(
                id ->
                    partitioned.getOrDefault(
                        id, NestedField.optional(id, STAND_IN + "_" + id, Types.IntegerType.get())))
            .toList());
  }
}
