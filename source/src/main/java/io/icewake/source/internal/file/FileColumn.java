package io.icewake.source.internal.file;

import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A column as a file declares it. A list's child is named element, and a map's key and value.
 *
 * @param id the field that Iceberg's readers take it for
 * @param type what its values are; of a struct, list or map only the kind counts
 * @param declared its type in the file's own words
 * @param leaf its place among the file's primitive columns
 */
record FileColumn(
    String name,
    @Nullable Integer id,
    boolean optional,
    Type type,
    Encoding encoding,
    String declared,
    int leaf,
    List<FileColumn> children) {
  static final int MAX_PRECISION = 38;
  static final Type STRUCT = StructType.of();
  static final Type LIST = Types.ListType.ofOptional(0, Types.UnknownType.get());
  static final Type MAP =
      Types.MapType.ofOptional(0, 1, Types.StringType.get(), Types.UnknownType.get());

  /** How Iceberg's readers fare with a column. */
  enum Encoding {
    /** All of them give values of its type. */
    PLAIN,
    /** Only the generic reader does. */
    GENERIC,
    /** They give the bits of an unsigned int as a signed one. */
    UNSIGNED,
    /** They fail, or give wrong values. */
    UNREADABLE
  }

  static Stream<FileColumn> all(List<FileColumn> columns) {
    return columns.stream()
        .flatMap(column -> Stream.concat(Stream.of(column), all(column.children)));
  }

  /** Whether every reader gives its values as the wanted type, and its bounds are of that type. */
  boolean holdsPlainly(Type wanted) {
    return encoding == Encoding.PLAIN
        && (type.equals(wanted)
            || (type.typeId() == Type.TypeID.INTEGER && wanted.typeId() == Type.TypeID.LONG)
            || (type.typeId() == Type.TypeID.FLOAT && wanted.typeId() == Type.TypeID.DOUBLE));
  }

  /** Both formats store one as a struct, and say so in its declaration. */
  boolean isVariant() {
    return type.isStructType() && declared.contains("variant");
  }

  FileColumn withId(@Nullable Integer newId, List<FileColumn> newChildren) {
    return new FileColumn(name, newId, optional, type, encoding, declared, leaf, newChildren);
  }
}
