package io.icewake.sink.internal.files;

import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static java.util.stream.Collectors.toMap;

import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.kind.CarriedProperties;
import io.icewake.sink.internal.kind.FieldIds;
import io.icewake.sink.internal.kind.Layout;
import io.icewake.sink.internal.options.Mode;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.Specs;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Gives a files-mode target the source's field ids, specs and sort orders, which its files name.
 */
final class FilesLayout {
  private FilesLayout() {}

  static Layout follow(TableMetadata source, Schema schema, StagedOperations target) {
    TableMetadata before = target.current();
    if (!Layout.isCreated(before) && !before.schema().sameSchema(schema)) {
      checkEmptyTarget(source, schema, before);
    }
    List<PartitionSpec> missing =
        source.specs().stream()
            .filter(spec -> find(before, spec).isEmpty() && host(spec, source, schema).isPresent())
            .toList();
    if (!missing.isEmpty() || !before.schema().sameSchema(schema)) {
      // Every build checks the defaults against the current schema, so they step aside.
      target.change(
          builder ->
              builder
                  .setDefaultPartitionSpec(PartitionSpec.unpartitioned())
                  .setDefaultSortOrder(SortOrder.unsorted()));
    }
    for (PartitionSpec spec : missing) {
      Layout.setSchema(target, host(spec, source, schema).orElseThrow());
      target.change(builder -> builder.addPartitionSpec(spec.toUnbound()));
    }
    Layout.setSchema(target, schema);
    if (schema.idToName().keySet().containsAll(Specs.sourceIds(source.spec()))) {
      find(target.current(), source.spec())
          .ifPresent(
              spec -> target.change(builder -> builder.setDefaultPartitionSpec(spec.specId())));
    }
    followSortOrders(source, schema, target);
    followNameMapping(source, target);
    return new Layout(
        target.current(), !Layout.specsLosingValues(before, target.current()).isEmpty(), null);
  }

  /** Lets a target that has held copies go on with field ids of its own, from those that it has. */
  static void release(StagedOperations target) {
    TableMetadata now = target.current();
    if (now.properties().containsKey(CarriedProperties.SEEN)
        && !now.properties().containsKey(FieldIds.PROPERTY)) {
      FieldIds same =
          new FieldIds(
              now.schema().idToName().keySet().stream().collect(toMap(id -> id, id -> id)));
      Layout.setProperties(target, Map.of(FieldIds.PROPERTY, same.encode()));
      target.change(
          builder ->
              builder
                  .removeProperties(Set.of(TableProperties.DEFAULT_NAME_MAPPING))
                  .setDefaultSortOrder(SortOrder.unsorted()));
    }
  }

  /** A schema that has the spec's columns, without which it cannot be added. */
  private static Optional<Schema> host(PartitionSpec spec, TableMetadata source, Schema preferred) {
    return Stream.concat(
            Stream.of(preferred),
            source.schemas().stream().sorted(Comparator.comparingInt(Schema::schemaId).reversed()))
        .filter(schema -> schema.idToName().keySet().containsAll(Specs.sourceIds(spec)))
        .findFirst();
  }

  private static void followSortOrders(
      TableMetadata source, Schema schema, StagedOperations target) {
    for (SortOrder order : source.sortOrders()) {
      if (order.fields().stream()
          .allMatch(
              field ->
                  schema.findField(field.sourceId()) != null
                      && !(field.transform() instanceof UnknownTransform))) {
        SortOrder bound = order.toUnbound().bind(schema);
        target.change(builder -> builder.addSortOrder(bound));
        if (order.orderId() == source.defaultSortOrderId()) {
          target.change(builder -> builder.setDefaultSortOrder(bound));
        }
      }
    }
  }

  private static void followNameMapping(TableMetadata source, StagedOperations target) {
    String mapping = source.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (mapping != null) {
      Layout.setProperties(target, Map.of(TableProperties.DEFAULT_NAME_MAPPING, mapping));
    } else if (target.current().properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
      target.change(
          builder -> builder.removeProperties(Set.of(TableProperties.DEFAULT_NAME_MAPPING)));
    }
  }

  /** A table that the user made loses nothing of its own to the source's layout. */
  private static void checkEmptyTarget(TableMetadata source, Schema schema, TableMetadata target) {
    if (target.properties().containsKey(CarriedProperties.SEEN)) {
      return;
    }
    for (NestedField column : target.schema().columns()) {
      if (schema.caseInsensitiveFindField(column.name()) == null) {
        throw new Refusal(
            "%s cannot keep the target's column %s, which the source lacks. Use %s",
            MODE.as(Mode.FILES), column.name(), MODE.as(Mode.ROWS));
      }
    }
    if (target.specs().stream()
        .anyMatch(spec -> spec.isPartitioned() && find(source, spec).isEmpty())) {
      throw new Refusal(
          "%s cannot keep the target's own partitioning. Use %s, or drop the empty target",
          MODE.as(Mode.FILES), MODE.as(Mode.ROWS));
    }
  }

  private static Optional<PartitionSpec> find(TableMetadata table, PartitionSpec like) {
    return table.specs().stream().filter(like::compatibleWith).findFirst();
  }
}
