package io.icewake.source.internal.changelog.spec;

import io.icewake.source.Changelog;
import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Filters;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.LineTypes;
import io.icewake.source.internal.read.ReadSpec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.expressions.UnboundTransform;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The columns, key and filter of a changelog, frozen by field id when the job is built.
 *
 * <p>Every field is optional: a key-only delete has nulls, history may be older than a required
 * column, and a column may be made optional while the job runs.
 *
 * @param tableSchema the whole table's columns, which the filter names
 * @param keyIds empty if there is no key
 */
public record RowShape(Schema tableSchema, Schema columns, List<Integer> keyIds, Expression filter)
    implements Serializable {

  /** The request's names are those of the given schema of the table. */
  static RowShape of(Table table, Schema declared, ChangelogRequest request, Changelog changelog) {
    Schema schema = optional(declared);
    Schema columns = optional(request.projection().apply(declared));
    LineTypes.checkFlinkRows(columns);
    List<Integer> keyIds = key(table, declared, columns, request.key(), changelog);
    return new RowShape(schema, columns, keyIds, filter(schema, request.filter()));
  }

  /** The named columns in their order. A nested field brings its parents. */
  public static Schema select(Schema schema, List<String> names) {
    List<Integer> ids = names.stream().map(name -> Columns.find(schema, name).fieldId()).toList();
    Schema selected = TypeUtil.select(schema, Set.copyOf(ids));
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    return new Schema(
        ids.stream()
            .map(id -> selected.findField(lineage(parents, id).get(0)))
            .distinct()
            .toList());
  }

  /** Refuses a table that has dropped or promoted a column in use. */
  public void check(Table table) {
    Map<Integer, NestedField> used = new TreeMap<>(TypeUtil.indexById(columns.asStruct()));
    Binder.boundReferences(tableSchema.asStruct(), List.of(filter), true)
        .forEach(id -> used.put(id, tableSchema.findField(id)));
    for (NestedField field : used.values()) {
      NestedField current = table.schema().findField(field.fieldId());
      String name =
          Objects.requireNonNullElse(tableSchema.findColumnName(field.fieldId()), field.name());
      if (current == null) {
        throw new Refusal(
            "Cannot read column '%s': %s has dropped it. Start the job again without it",
            name, table.name());
      }
      if (field.type().isNestedType()
          ? field.type().typeId() != current.type().typeId()
          : !field.type().equals(current.type())) {
        throw new Refusal(
            "Cannot read column '%s' as %s: %s has changed it to %s. Start the job again with the new type",
            name, field.type(), table.name(), current.type());
      }
    }
  }

  public ReadSpec readSpec(Table table) {
    return ReadSpec.of(table, columns, tableSchema, filter);
  }

  public RowType rowType() {
    return (RowType) flinkType(FlinkSchemaUtil.convert(columns));
  }

  /** For each key field, its position in the row and then in each struct down to it. */
  public List<List<Integer>> keyPaths() {
    Map<Integer, Integer> parents = TypeUtil.indexParents(columns.asStruct());
    List<List<Integer>> paths = new ArrayList<>();
    for (int keyId : keyIds) {
      List<Integer> path = new ArrayList<>();
      Type parent = columns.asStruct();
      for (int id : lineage(parents, keyId)) {
        NestedField field = columns.findField(id);
        path.add(parent.asStructType().fields().indexOf(field));
        parent = field.type();
      }
      paths.add(path);
    }
    return paths;
  }

  /** All that decides which rows are read and their bytes, and nothing that a rename changes. */
  String describeLayout() {
    return describe(columns.asStruct()) + keyIds + describe(Expressions.rewriteNot(filter));
  }

  private String describe(Expression part) {
    if (part instanceof And and) {
      return "(" + describe(and.left()) + "&" + describe(and.right()) + ")";
    } else if (part instanceof Or or) {
      return "(" + describe(or.left()) + "|" + describe(or.right()) + ")";
    } else if (part instanceof UnboundPredicate<?> predicate) {
      return (predicate.term() instanceof UnboundTransform<?, ?> term ? term.transform() : "")
          + "#"
          + tableSchema.findField(predicate.ref().name()).fieldId()
          + predicate.op()
          + predicate.literals();
    }
    return part.op().name();
  }

  private static String describe(Type type) {
    return type.isNestedType()
        ? type.asNestedType().fields().stream()
            .map(field -> field.fieldId() + ":" + describe(field.type()))
            .collect(Collectors.joining(",", "<", ">"))
        : type.toString();
  }

  private static List<Integer> key(
      Table table, Schema schema, Schema columns, List<String> names, Changelog changelog) {
    List<Integer> ids =
        names.isEmpty()
            ? schema.identifierFieldIds().stream().sorted().toList()
            : names.stream()
                .map(name -> Columns.find(schema, name).fieldId())
                .distinct()
                .sorted()
                .toList();
    if (ids.isEmpty() && changelog == Changelog.UPSERT) {
      throw new Refusal(
          "Cannot read an upsert changelog without a key: %s has no identifier fields. Give %s, or %s",
          table.name(), ChangelogOptions.KEY, ChangelogOptions.FULL_CHANGELOG);
    }
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    for (int id : ids) {
      if (lineage(parents, id).stream()
          .anyMatch(above -> above != id && !schema.findType(above).isStructType())) {
        throw new Refusal(
            "Cannot use '%s' as a key: it is inside a list or a map", schema.findColumnName(id));
      }
      if (columns.findField(id) == null) {
        if (names.isEmpty() && changelog != Changelog.UPSERT) {
          return List.of();
        }
        throw new Refusal(
            "Cannot leave out key column '%s': add it to %s",
            schema.findColumnName(id), ChangelogOptions.COLUMNS);
      }
    }
    return ids;
  }

  private static Expression filter(Schema schema, Expression typed) {
    Expression filter =
        Filters.rewrite(
            typed,
            predicate -> {
              String name =
                  schema.findColumnName(Columns.find(schema, predicate.ref().name()).fieldId());
              return name.equals(predicate.ref().name())
                  ? predicate
                  : Filters.onColumn(predicate, name);
            });
    try {
      Binder.bind(schema.asStruct(), filter, true);
    } catch (ValidationException e) {
      throw new Refusal("Cannot apply the filter %s: %s", filter, e.getMessage());
    }
    return filter;
  }

  /** The ids from a top-level column down to the field. */
  public static List<Integer> lineage(Map<Integer, Integer> parents, int id) {
    List<Integer> lineage = new ArrayList<>();
    for (Integer next = id; next != null; next = parents.get(next)) {
      lineage.add(0, next);
    }
    return lineage;
  }

  public static Schema optional(Schema schema) {
    return new Schema(optional(schema.asStruct()).asStructType().fields());
  }

  private static Type optional(Type type) {
    if (type instanceof Types.StructType struct) {
      return Types.StructType.of(
          struct.fields().stream()
              .map(
                  field ->
                      NestedField.from(field).asOptional().ofType(optional(field.type())).build())
              .toList());
    } else if (type instanceof Types.ListType list) {
      return Types.ListType.ofOptional(list.elementId(), optional(list.elementType()));
    } else if (type instanceof Types.MapType map) {
      return Types.MapType.ofOptional(
          map.keyId(), map.valueId(), map.keyType(), optional(map.valueType()));
    }
    return type;
  }

  /** Flink cannot serialize its null type, so Iceberg's unknown becomes a string that is null. */
  private static LogicalType flinkType(LogicalType type) {
    if (type instanceof RowType row) {
      return new RowType(
          row.getFields().stream()
              .map(field -> new RowType.RowField(field.getName(), flinkType(field.getType())))
              .toList());
    } else if (type instanceof ArrayType array) {
      return new ArrayType(flinkType(array.getElementType()));
    } else if (type instanceof MapType map) {
      return new MapType(map.getKeyType(), flinkType(map.getValueType()));
    }
    return type.is(LogicalTypeRoot.NULL) ? VarCharType.STRING_TYPE : type;
  }
}
