package io.icewake.source.internal.file;

import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * Says which field a file's column is when the file has no field ids.
 *
 * @param mappingJson the table's name mapping, if it has one
 * @param schema the table's columns, whose names stand in for a mapping
 */
public record ColumnNames(@Nullable String mappingJson, Schema schema) {
  private static final ColumnNames POSITIONS =
      new ColumnNames(null, DeleteSchemaUtil.pathPosSchema());

  public static ColumnNames of(Table table) {
    return new ColumnNames(
        table.properties().get(TableProperties.DEFAULT_NAME_MAPPING), table.schema());
  }

  /** No engine applies a name mapping to delete files. */
  ColumnNames of(FileContent content) {
    return content == FileContent.DATA
        ? this
        : content == FileContent.POSITION_DELETES ? POSITIONS : new ColumnNames(null, schema);
  }

  /** Without a mapping, Iceberg numbers the columns of a Parquet file from one. */
  boolean goesByPosition(FileFormat format) {
    return mappingJson == null && format == FileFormat.PARQUET;
  }

  NameMapping mapping() {
    if (mappingJson == null) {
      return MappingUtil.create(schema);
    }
    try {
      return NameMapping.of(withIds(NameMappingParser.fromJson(mappingJson).asMappedFields()));
    } catch (RuntimeException e) {
      throw new Refusal(
          "Cannot read the table's property %s, which is no name mapping. Correct or remove it",
          TableProperties.DEFAULT_NAME_MAPPING);
    }
  }

  /** The columns with the ids that Iceberg's readers give them. One id in the file voids names. */
  List<FileColumn> identify(List<FileColumn> columns, FileFormat format) {
    if (FileColumn.all(columns).anyMatch(column -> column.id() != null)) {
      return columns;
    }
    return goesByPosition(format)
        ? IntStream.range(0, columns.size())
            .mapToObj(i -> columns.get(i).withId(i + 1, columns.get(i).children()))
            .toList()
        : byName(columns, mapping().asMappedFields());
  }

  /** The mapped field of a column's name. */
  static @Nullable MappedField find(@Nullable MappedFields fields, FileColumn column) {
    Integer id = fields == null ? null : fields.id(column.name());
    return fields == null || id == null ? null : fields.field(id);
  }

  private static List<FileColumn> byName(List<FileColumn> columns, @Nullable MappedFields fields) {
    List<FileColumn> named = new ArrayList<>();
    for (FileColumn column : columns) {
      MappedField field = find(fields, column);
      named.add(
          field == null
              ? column
              : column.withId(field.id(), byName(column.children(), field.nestedMapping())));
    }
    return named;
  }

  /** The spec lets a name map to no field, and Iceberg's readers fail on one that does. */
  private static MappedFields withIds(MappedFields fields) {
    return MappedFields.of(
        fields.fields().stream()
            .filter(field -> field.id() != null)
            .map(
                field ->
                    field.nestedMapping() == null
                        ? field
                        : MappedField.of(field.id(), field.names(), withIds(field.nestedMapping())))
            .toList());
  }
}
