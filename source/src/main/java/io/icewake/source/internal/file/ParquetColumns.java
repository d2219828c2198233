package io.icewake.source.internal.file;

import static io.icewake.source.internal.file.FileColumn.Encoding.GENERIC;
import static io.icewake.source.internal.file.FileColumn.Encoding.PLAIN;
import static io.icewake.source.internal.file.FileColumn.Encoding.UNREADABLE;
import static io.icewake.source.internal.file.FileColumn.Encoding.UNSIGNED;

import io.icewake.serializers.internal.Feature;
import io.icewake.source.internal.file.FileColumn.Encoding;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimestampType;

/** Reads the schema in a Parquet footer, which lists its tree depth first. */
final class ParquetColumns {
  private static final long MAX_MILLIS = Long.MAX_VALUE / 1000;

  private final List<RowGroup> rowGroups;
  private final Iterator<SchemaElement> elements;
  private int leaves;

  private record Node(SchemaElement element, int leaf, List<Node> children) {
    boolean isRepeated() {
      return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }
  }

  private record Stored(Type type, Encoding encoding) {}

  private ParquetColumns(FileMetaData footer) {
    this.rowGroups = footer.getRow_groups();
    this.elements = footer.getSchema().iterator();
  }

  static List<FileColumn> of(FileMetaData footer) {
    ParquetColumns reader = new ParquetColumns(footer);
    return reader.columns(reader.nextNode().children);
  }

  private Node nextNode() {
    SchemaElement element = elements.next();
    List<Node> children = new ArrayList<>();
    while (children.size() < element.getNum_children()) {
      children.add(nextNode());
    }
    return new Node(element, children.isEmpty() && element.isSetType() ? leaves++ : -1, children);
  }

  private List<FileColumn> columns(List<Node> nodes) {
    return nodes.stream().map(node -> column(node, node.element.getName())).toList();
  }

  private FileColumn column(Node node, String name) {
    SchemaElement element = node.element;
    LogicalType logical = Objects.requireNonNullElseGet(element.getLogicalType(), LogicalType::new);
    boolean list = logical.isSetLIST() || element.getConverted_type() == ConvertedType.LIST;
    boolean map =
        logical.isSetMAP()
            || element.getConverted_type() == ConvertedType.MAP
            || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE;
    List<Node> entry = node.children.size() == 1 ? node.children.get(0).children : List.of();
    Stored stored = new Stored(FileColumn.STRUCT, PLAIN);
    String declared = logical.isSetVARIANT() ? "a variant" : "a struct";
    List<FileColumn> children = List.of();
    if (node.isRepeated() || (list && hasTwoLevels(node))) {
      // Iceberg's readers run the elements of all rows together.
      stored = new Stored(FileColumn.LIST, UNREADABLE);
      declared = "a list in an old layout";
    } else if (list) {
      stored = new Stored(FileColumn.LIST, PLAIN);
      declared = "a list";
      children = List.of(column(entry.get(0), "element"));
    } else if (map) {
      stored = new Stored(FileColumn.MAP, entry.size() == 2 ? PLAIN : UNREADABLE);
      declared = entry.size() == 2 ? "a map" : "a map without values";
      if (entry.size() == 2) {
        children = List.of(column(entry.get(0), "key"), column(entry.get(1), "value"));
      }
    } else if (node.leaf < 0) {
      children = columns(node.children);
    } else if (isInMillis(element, logical) && exceedsMicros(node.leaf)) {
      stored = new Stored(Types.TimestampType.withZone(), UNREADABLE);
      declared = "more milliseconds than a timestamp can hold";
    } else {
      stored = primitive(element, logical);
      declared =
          element.getType()
              + (element.isSetConverted_type()
                  ? " (" + element.getConverted_type() + ")"
                  : logical.isSet() ? " (" + logical.getSetField() + ")" : "");
    }
    return new FileColumn(
        name,
        element.isSetField_id() ? element.getField_id() : null,
        element.getRepetition_type() != FieldRepetitionType.REQUIRED,
        stored.type,
        stored.encoding,
        declared,
        node.leaf,
        children);
  }

  private static boolean isInMillis(SchemaElement element, LogicalType logical) {
    return element.getConverted_type() == ConvertedType.TIMESTAMP_MILLIS
        || (logical.isSetTIMESTAMP() && logical.getTIMESTAMP().getUnit().isSetMILLIS());
  }

  /** Iceberg's readers turn milliseconds into microseconds, and let them overflow. */
  private boolean exceedsMicros(int leaf) {
    return rowGroups.stream()
        .map(group -> group.getColumns().get(leaf).getMeta_data().getStatistics())
        .filter(Objects::nonNull)
        .flatMap(
            known ->
                Stream.of(
                    known.getMin_value(), known.getMax_value(), known.getMin(), known.getMax()))
        .filter(bound -> bound != null && bound.length == Long.BYTES)
        .mapToLong(bound -> ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN).getLong())
        .anyMatch(millis -> millis > MAX_MILLIS || millis < -MAX_MILLIS);
  }

  /** By the rules under "Backward-compatibility" in Parquet's specification of lists. */
  private static boolean hasTwoLevels(Node list) {
    return list.children.size() != 1
        || list.children.get(0).children.size() != 1
        || List.of("array", list.element.getName() + "_tuple")
            .contains(list.children.get(0).element.getName());
  }

  private static Stored primitive(SchemaElement element, LogicalType logical) {
    if (logical.isSetTIMESTAMP()) {
      return timestamp(logical.getTIMESTAMP());
    } else if (logical.isSetTIME()) {
      return new Stored(
          Types.TimeType.get(),
          logical.getTIME().getUnit().isSetMICROS()
              ? PLAIN
              : logical.getTIME().getUnit().isSetMILLIS() ? GENERIC : UNREADABLE);
    } else if (logical.isSetDECIMAL()) {
      return decimal(logical.getDECIMAL().getPrecision(), logical.getDECIMAL().getScale());
    } else if (logical.isSetINTEGER()) {
      return integer(logical.getINTEGER().getBitWidth(), logical.getINTEGER().isIsSigned());
    } else if (logical.isSetSTRING()) {
      return new Stored(Types.StringType.get(), PLAIN);
    } else if (logical.isSetDATE()) {
      return new Stored(Types.DateType.get(), PLAIN);
    } else if (logical.isSetUUID()) {
      return new Stored(Types.UUIDType.get(), PLAIN);
    } else if (logical.isSetUNKNOWN()) {
      return new Stored(Types.UnknownType.get(), PLAIN);
    } else if (logical.isSetFLOAT16()) {
      return new Stored(Types.FloatType.get(), UNREADABLE);
    }
    return element.isSetConverted_type() ? converted(element) : unannotated(element);
  }

  /** The annotations from before logical types. */
  private static Stored converted(SchemaElement element) {
    return switch (element.getConverted_type()) {
      case UTF8 -> new Stored(Types.StringType.get(), PLAIN);
      case ENUM, JSON ->
          new Stored(Types.StringType.get(), Feature.ENUM_BOUNDS.isPresent() ? PLAIN : GENERIC);
      case DECIMAL -> decimal(element.getPrecision(), element.getScale());
      case DATE -> new Stored(Types.DateType.get(), PLAIN);
      case TIME_MICROS -> new Stored(Types.TimeType.get(), PLAIN);
      case TIME_MILLIS -> new Stored(Types.TimeType.get(), GENERIC);
      case TIMESTAMP_MICROS -> new Stored(Types.TimestampType.withZone(), PLAIN);
      case TIMESTAMP_MILLIS -> new Stored(Types.TimestampType.withZone(), GENERIC);
      case UINT_32 -> integer(Integer.SIZE, false);
      case UINT_64 -> integer(Long.SIZE, false);
      case INTERVAL -> new Stored(Types.BinaryType.get(), UNREADABLE);
      default -> unannotated(element);
    };
  }

  private static Stored unannotated(SchemaElement element) {
    return switch (element.getType()) {
      case BOOLEAN -> new Stored(Types.BooleanType.get(), PLAIN);
      case INT32 -> new Stored(Types.IntegerType.get(), PLAIN);
      case INT64 -> new Stored(Types.LongType.get(), PLAIN);
      case INT96 -> new Stored(Types.TimestampNanoType.withZone(), GENERIC);
      case FLOAT -> new Stored(Types.FloatType.get(), PLAIN);
      case DOUBLE -> new Stored(Types.DoubleType.get(), PLAIN);
      case BYTE_ARRAY -> new Stored(Types.BinaryType.get(), PLAIN);
      case FIXED_LEN_BYTE_ARRAY ->
          new Stored(Types.FixedType.ofLength(element.getType_length()), PLAIN);
    };
  }

  private static Stored timestamp(TimestampType type) {
    boolean zoned = type.isIsAdjustedToUTC();
    if (type.getUnit().isSetNANOS()) {
      return new Stored(
          zoned ? Types.TimestampNanoType.withZone() : Types.TimestampNanoType.withoutZone(),
          PLAIN);
    }
    return new Stored(
        zoned ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone(),
        type.getUnit().isSetMICROS() ? PLAIN : GENERIC);
  }

  private static Stored decimal(int precision, int scale) {
    return new Stored(
        Types.DecimalType.of(Math.min(precision, FileColumn.MAX_PRECISION), scale),
        precision > FileColumn.MAX_PRECISION ? GENERIC : PLAIN);
  }

  private static Stored integer(int bits, boolean signed) {
    if (bits < Integer.SIZE || (bits == Integer.SIZE && signed)) {
      return new Stored(Types.IntegerType.get(), PLAIN);
    }
    return new Stored(
        Types.LongType.get(), signed ? PLAIN : bits == Integer.SIZE ? UNSIGNED : UNREADABLE);
  }
}
