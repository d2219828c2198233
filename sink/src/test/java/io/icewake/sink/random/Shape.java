package io.icewake.sink.random;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;
import static java.util.stream.Collectors.joining;

import io.icewake.source.internal.base.Options;
import io.icewake.testing.Hashes;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * The rows and columns that a replica is asked to hold, by field id. It works out what those are
 * from what Iceberg's reader gives of the source, with no code of the product's.
 *
 * @param except null unless the columns start with a {@code *}
 */
record Shape(Set<Integer> except, List<Item> items, Condition condition) {
  static final Shape WHOLE = new Shape(Set.of(), List.of(), Condition.NONE);

  record Item(int id, String mask, String alias) {
    static Item plain(int id) {
      return new Item(id, null, null);
    }
  }

  /** A filter, in the user's words and as Iceberg's expression, each for the names of a schema. */
  record Condition(Function<Schema, String> text, Function<Schema, Expression> expression) {
    static final Condition NONE = new Condition(schema -> null, schema -> Expressions.alwaysTrue());

    /** The test is never true of null. */
    static Condition on(int id, String sql, Function<String, Expression> test) {
      return new Condition(
          schema -> "`" + schema.findColumnName(id) + "` " + sql,
          schema ->
              Expressions.and(
                  Expressions.notNull(schema.findColumnName(id)),
                  test.apply(schema.findColumnName(id))));
    }

    Condition or(Condition other) {
      return new Condition(
          schema -> text.apply(schema) + " OR " + other.text.apply(schema),
          schema -> Expressions.or(expression.apply(schema), other.expression.apply(schema)));
    }
  }

  /** The options keep the names that the columns have now, through any later renaming. */
  Options over(Options options, Schema schema) {
    List<String> words = new ArrayList<>();
    if (except != null && !equalsAll()) {
      String names =
          except.stream()
              .sorted()
              .map(id -> "`" + schema.findColumnName(id) + "`")
              .collect(joining(", "));
      words.add(except.isEmpty() ? "*" : "* EXCEPT (" + names + ")");
    }
    for (Item item : items) {
      String name = "`" + schema.findColumnName(item.id) + "`";
      words.add(
          (item.mask == null ? name : item.mask + "(" + name + ")")
              + (item.alias == null ? "" : " AS " + item.alias));
    }
    String where = condition.text.apply(schema);
    Options filtered = where == null ? options : options.withText(WHERE, where);
    return words.isEmpty() ? filtered : filtered.withText(COLUMNS, String.join(", ", words));
  }

  /** The replica's columns. Their field ids mean nothing. */
  List<NestedField> columns(Schema schema) {
    List<NestedField> columns = new ArrayList<>(starred(schema).columns());
    for (Item item : items) {
      NestedField field = schema.findField(item.id);
      boolean hashed = item.mask != null && !item.mask.equals("nullify");
      columns.add(
          NestedField.optional(
              item.id,
              item.alias == null ? field.name() : item.alias,
              hashed ? Types.StringType.get() : field.type()));
    }
    return columns;
  }

  Rows rows(Table source, Snapshot snapshot, Schema schema) {
    Schema starred = starred(schema);
    return Rows.copyOf(
        StockReader.rows(source, snapshot, schema, condition.expression.apply(source.schema()))
            .stream()
            .map(
                row -> {
                  List<Object> values = new ArrayList<>(Values.project(schema, starred, row));
                  items.forEach(item -> values.add(masked(item.mask, value(schema, row, item.id))));
                  return values;
                })
            .toList());
  }

  private boolean equalsAll() {
    return except.isEmpty() && items.isEmpty();
  }

  private Schema starred(Schema schema) {
    return except == null ? new Schema() : new Schema(without(schema.columns()));
  }

  private List<NestedField> without(List<NestedField> fields) {
    return fields.stream()
        .filter(field -> !except.contains(field.fieldId()))
        .map(
            field ->
                field.type() instanceof StructType struct
                    ? NestedField.from(field)
                        .ofType(StructType.of(without(struct.fields())))
                        .build()
                    : field)
        .filter(field -> !(field.type() instanceof StructType struct && struct.fields().isEmpty()))
        .toList();
  }

  private static Object value(Schema schema, List<Object> row, int id) {
    Object value = Values.project(schema, TypeUtil.select(schema, Set.of(id)), row).get(0);
    return schema.asStruct().field(id) != null || value == null ? value : ((List<?>) value).get(0);
  }

  private static Object masked(String mask, Object value) {
    if (mask == null || value == null) {
      return value;
    }
    return switch (mask) {
      case "sha256" -> Hashes.sha256(value.toString());
      case "hmac_sha256" -> Hashes.hmac(System.getenv("ICEWAKE_MASK_KEY"), value.toString());
      default -> null;
    };
  }
}
