package io.icewake.sink.internal.parquet;

import io.icewake.sink.internal.shape.Hasher;
import io.icewake.sink.internal.shape.Mask;
import io.icewake.sink.internal.shape.Pick;
import io.icewake.sink.internal.shape.RowShaper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a new file, and which column of an existing one each is made of. Only what is
 * asked for by field id gets in.
 *
 * @param leaves in the new file's order
 */
public record ColumnMap(MessageType schema, List<Leaf> leaves) {
  private static final String ROOT = "table";

  /** One primitive column. */
  record Leaf(ColumnDescriptor from, ColumnDescriptor to, @Nullable Hasher hash) {}

  /**
   * A top-level column.
   *
   * @param source has the ids of the existing file, and unless it is hashed the target's structure
   */
  public record Wanted(NestedField source, NestedField target, @Nullable Hasher hash) {}

  /** The target's columns, unless one cannot be made of a chunk whatever the file. */
  public static Optional<List<Wanted>> wanted(RowShaper shaper, Schema target) {
    List<Wanted> wanted = new ArrayList<>();
    for (int i = 0; i < target.columns().size(); i++) {
      NestedField column = target.columns().get(i);
      NestedField source = shaper.columns().columns().get(i);
      Pick pick = shaper.computation(source).orElse(null);
      if (pick == null) {
        wanted.add(new Wanted(source, column, null));
      } else if (pick.isHashed() && shaper.source().asStruct().field(pick.sourceId()) != null) {
        wanted.add(
            new Wanted(shaper.source().findField(pick.sourceId()), column, shaper.hasher(pick)));
      } else if (pick.mask() != Mask.NULLIFY || column.initialDefault() != null) {
        return Optional.empty();
      }
    }
    return Optional.of(wanted);
  }

  /** Every column as it is. */
  public static ColumnMap identity(MessageType file) {
    return new ColumnMap(
        file, file.getColumns().stream().map(column -> new Leaf(column, column, null)).toList());
  }

  /** Nothing if some column takes more than the file's chunks to make, such as a default. */
  public static Optional<ColumnMap> of(MessageType file, List<Wanted> columns) {
    if (file.getFields().stream().anyMatch(field -> field.getId() == null)) {
      return Optional.empty();
    }
    Walk walk = new Walk();
    MessageType schema = new MessageType(ROOT, walk.struct(file, List.of(), columns));
    if (!walk.possible) {
      return Optional.empty();
    }
    List<ColumnDescriptor> to = schema.getColumns();
    return Optional.of(
        new ColumnMap(
            schema,
            IntStream.range(0, to.size())
                .mapToObj(
                    i ->
                        new Leaf(
                            file.getColumnDescription(walk.paths.get(i).toArray(String[]::new)),
                            to.get(i),
                            walk.hashes.get(i)))
                .toList()));
  }

  /** Keeps each type and repetition, so that the levels in the chunks keep their meaning. */
  private static final class Walk {
    private final List<List<String>> paths = new ArrayList<>();
    private final List<@Nullable Hasher> hashes = new ArrayList<>();
    private boolean possible = true;

    List<Type> struct(GroupType stored, List<String> path, List<Wanted> wanted) {
      Map<Integer, Type> byId = new HashMap<>();
      for (Type field : stored.getFields()) {
        possible &= field.getId() != null && byId.put(field.getId().intValue(), field) == null;
      }
      List<Type> fields = new ArrayList<>();
      for (Wanted each : wanted) {
        Type found = byId.get(each.source.fieldId());
        if (found != null && each.target.type().typeId() != TypeID.UNKNOWN) {
          fields.add(
              field(found, path, each, AvroSchemaUtil.makeCompatibleName(each.target.name())));
        } else {
          // Readers give null for a column that a file lacks.
          possible &= each.source.initialDefault() == null && each.target.initialDefault() == null;
        }
      }
      possible &= !fields.isEmpty();
      return fields;
    }

    private Type field(Type stored, List<String> parent, Wanted wanted, String name) {
      List<String> path = below(parent, stored);
      int id = wanted.target.fieldId();
      if (stored.isPrimitive() || !wanted.source.type().isNestedType()) {
        leaves(stored, path, wanted.hash);
        return (wanted.hash == null
                ? renamed(stored, name)
                : Types.primitive(PrimitiveType.PrimitiveTypeName.BINARY, stored.getRepetition())
                    .as(LogicalTypeAnnotation.stringType())
                    .named(name))
            .withId(id);
      }
      GroupType group = stored.asGroupType();
      List<NestedField> from = wanted.source.type().asNestedType().fields();
      List<NestedField> to = wanted.target.type().asNestedType().fields();
      List<Wanted> inner =
          IntStream.range(0, to.size())
              .mapToObj(i -> new Wanted(from.get(i), to.get(i), null))
              .toList();
      List<Type> fields =
          wanted.target.type().isStructType()
              ? struct(group, path, inner)
              : List.of(entries(group.getType(0).asGroupType(), path, inner));
      return renamed(group.withNewFields(fields), name).withId(id);
    }

    /** The repeated group of a list or a map, whose fields go by their place. */
    private Type entries(GroupType stored, List<String> parent, List<Wanted> wanted) {
      List<Type> fields = new ArrayList<>();
      for (int i = 0; i < wanted.size(); i++) {
        fields.add(
            field(
                stored.getType(i),
                below(parent, stored),
                wanted.get(i),
                wanted.get(i).target.name()));
      }
      return new GroupType(
          Type.Repetition.REPEATED, wanted.size() == 1 ? "list" : "key_value", fields);
    }

    /** A variant is a group, and is taken whole. */
    private void leaves(Type stored, List<String> path, @Nullable Hasher hash) {
      if (stored.isPrimitive()) {
        paths.add(path);
        hashes.add(hash);
      } else {
        stored.asGroupType().getFields().forEach(field -> leaves(field, below(path, field), null));
      }
    }

    private static List<String> below(List<String> parent, Type field) {
      return Stream.concat(parent.stream(), Stream.of(field.getName())).toList();
    }

    private static Type renamed(Type stored, String name) {
      if (!stored.isPrimitive()) {
        return Types.buildGroup(stored.getRepetition())
            .as(stored.getLogicalTypeAnnotation())
            .addFields(stored.asGroupType().getFields().toArray(Type[]::new))
            .named(name);
      }
      PrimitiveType primitive = stored.asPrimitiveType();
      return Types.primitive(primitive.getPrimitiveTypeName(), stored.getRepetition())
          .length(primitive.getTypeLength())
          .as(stored.getLogicalTypeAnnotation())
          .columnOrder(primitive.columnOrder())
          .named(name);
    }
  }
}
