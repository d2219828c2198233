package io.icewake.sink.internal.mirror;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;

/**
 * Gives a table in a REST catalog the source's schemas, specs and sort orders under their own ids.
 * The catalog numbers each as one above its highest, so stand-ins bridge the ids that are gone.
 */
final class LayoutReplay {
  private static final int FIRST_FIELD_ID = 1000;

  private final TableMetadata source;
  private final TableMetadata base;
  private final TableMetadata.Builder updates;
  private final Set<Integer> schemaStandIns = new HashSet<>();
  private final Set<Integer> specStandIns = new HashSet<>();
  private final List<Schema> usable = new ArrayList<>();

  LayoutReplay(TableMetadata source, TableMetadata base, TableMetadata.Builder updates) {
    this.source = source;
    this.base = base;
    this.updates = updates;
  }

  /** The first format version that can hold these schemas and specs. */
  static int formatOf(TableMetadata source, List<Schema> schemas, List<PartitionSpec> specs) {
    for (int version = 1; version < source.formatVersion(); version++) {
      int tried = version;
      if (schemas.stream()
              .allMatch(schema -> passes(() -> Schema.checkCompatibility(schema, tried)))
          && (version > 1 || specs.stream().allMatch(LayoutReplay::isNumberedInOrder))) {
        return version;
      }
    }
    return source.formatVersion();
  }

  static boolean fits(PartitionSpec spec, Schema schema) {
    return passes(() -> spec.toUnbound().bind(schema));
  }

  static void remove(TableMetadata.Builder updates, Set<Integer> schemaIds, Set<Integer> specIds) {
    new MetadataUpdate.RemoveSchemas(schemaIds).applyTo(updates);
    new MetadataUpdate.RemovePartitionSpecs(specIds).applyTo(updates);
  }

  void apply() {
    addSchemas();
    addSpecs();
    for (SortOrder order : above(source.sortOrders(), SortOrder::orderId, base.sortOrdersById())) {
      useSchema(schema -> passes(() -> order.toUnbound().bind(schema)));
      updates.addSortOrder(order.toUnbound());
    }
    if (source.sortOrder().isUnsorted()) {
      updates.addSortOrder(SortOrder.unsorted());
    }
    updates
        .setCurrentSchema(source.currentSchemaId())
        .setDefaultPartitionSpec(source.defaultSpecId())
        .setDefaultSortOrder(source.defaultSortOrderId());
    remove(updates, schemaStandIns, specStandIns);
  }

  private void addSchemas() {
    int nextId = Collections.max(base.schemasById().keySet()) + 1;
    int lastColumnId = base.lastColumnId();
    source.schemas().stream()
        .filter(each -> base.schemasById().containsKey(each.schemaId()))
        .forEach(usable::add);
    for (Schema schema : above(source.schemas(), Schema::schemaId, base.schemasById())) {
      for (; nextId < schema.schemaId(); nextId++) {
        addSchemaStandIn(nextId, 1);
      }
      updates.addSchema(schema);
      usable.add(schema);
      lastColumnId = Math.max(lastColumnId, schema.highestFieldId());
      nextId++;
    }
    // Or a promoted table would give a new column the id of a dropped one, and with it its values.
    if (lastColumnId < source.lastColumnId()) {
      addSchemaStandIn(nextId, source.lastColumnId());
    }
  }

  private void addSchemaStandIn(int id, int fieldId) {
    updates.addSchema(
        new Schema(
            Types.NestedField.optional(fieldId, "icewake_gap_" + id, Types.IntegerType.get())));
    schemaStandIns.add(id);
  }

  private void addSpecs() {
    int nextId = Collections.max(base.specsById().keySet()) + 1;
    int lastFieldId = base.lastAssignedPartitionId();
    for (PartitionSpec spec : above(source.specs(), PartitionSpec::specId, base.specsById())) {
      for (; nextId < spec.specId(); nextId++) {
        addSpecStandIn(nextId, FIRST_FIELD_ID);
      }
      useSchema(schema -> fits(spec, schema));
      updates.addPartitionSpec(spec.toUnbound());
      lastFieldId =
          spec.fields().stream().mapToInt(PartitionField::fieldId).reduce(lastFieldId, Math::max);
      nextId++;
    }
    if (lastFieldId < source.lastAssignedPartitionId() && source.formatVersion() > 1) {
      addSpecStandIn(nextId, source.lastAssignedPartitionId());
    }
  }

  private void addSpecStandIn(int id, int fieldId) {
    ObjectNode spec = JsonNodeFactory.instance.objectNode().put("spec-id", id);
    spec.putArray("fields")
        .addObject()
        .put("name", "icewake_gap_" + id)
        .put("transform", "void")
        .put("source-id", source.schema().columns().get(0).fieldId())
        .put("field-id", fieldId);
    updates
        .setCurrentSchema(source.currentSchemaId())
        .addPartitionSpec(PartitionSpecParser.fromJson(source.schema(), spec.toString()));
    specStandIns.add(id);
  }

  /** A spec or an order is bound to the current schema, which may have lost its column. */
  private void useSchema(Predicate<Schema> fitting) {
    updates.setCurrentSchema(
        usable.stream()
            .filter(fitting)
            .max(Comparator.comparing(Schema::schemaId))
            .orElse(source.schema())
            .schemaId());
  }

  /** Those that the catalog can still number, in order. */
  private static <T> List<T> above(List<T> all, ToIntFunction<T> id, Map<Integer, T> present) {
    int highest = Collections.max(present.keySet());
    return all.stream()
        .filter(each -> id.applyAsInt(each) > highest)
        .sorted(Comparator.comparingInt(id))
        .toList();
  }

  private static boolean isNumberedInOrder(PartitionSpec spec) {
    return IntStream.range(0, spec.fields().size())
        .allMatch(i -> spec.fields().get(i).fieldId() == FIRST_FIELD_ID + i);
  }

  private static boolean passes(Runnable check) {
    try {
      check.run();
      return true;
    } catch (ValidationException | IllegalArgumentException | IllegalStateException e) {
      return false;
    }
  }
}
