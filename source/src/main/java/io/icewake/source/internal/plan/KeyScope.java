package io.icewake.source.internal.plan;

import java.util.Map;
import java.util.Set;
import org.apache.iceberg.PartitionField;

/**
 * How far a consumer's delete of a row reaches: to every row of its key in the row's partition.
 *
 * @param partitioning the consumer's transforms by the table's field id; empty if it has none
 */
public record KeyScope(Set<Integer> keyIds, Map<Integer, Set<String>> partitioning) {
  /** Whether two rows that differ in this field are out of each other's reach. */
  boolean separates(PartitionField field) {
    return keyIds.contains(field.sourceId())
        || partitioning
            .getOrDefault(field.sourceId(), Set.of())
            .contains(field.transform().toString());
  }
}
