package io.icewake.cli.internal.changes;

import static org.apache.flink.formats.json.JsonFormatOptions.MapNullKeyMode.LITERAL;

import java.io.IOException;
import java.util.Locale;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonRowDataSerializationSchema;
import org.apache.flink.formats.json.canal.CanalJsonSerializationSchema;
import org.apache.flink.formats.json.debezium.DebeziumJsonSerializationSchema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.iceberg.Schema;

/** The forms in which changes are printed. */
enum Format {
  TABLE,
  JSONL,
  DEBEZIUM_JSON,
  CANAL_JSON;

  Printer printer(Schema columns) throws IOException {
    // The last two keep Flink's defaults, so that Flink reads them back with no options.
    Printable rows = Printable.of(columns, this == TABLE || this == JSONL);
    return switch (this) {
      case TABLE -> new TablePrinter(rows);
      case JSONL -> jsonLines(rows);
      case DEBEZIUM_JSON ->
          new JsonPrinter(
              new DebeziumJsonSerializationSchema(
                  rows.type(), TimestampFormat.SQL, LITERAL, "null", true, false),
              rows::convert);
      case CANAL_JSON ->
          new JsonPrinter(
              new CanalJsonSerializationSchema(
                  rows.type(), TimestampFormat.SQL, LITERAL, "null", true, false),
              rows::convert);
    };
  }

  /** Flink's Debezium and Canal forms write an update as a delete and an insert. */
  boolean hasUpdates() {
    return this == TABLE || this == JSONL;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Printer jsonLines(Printable rows) throws IOException {
    RowType line =
        RowType.of(
            new LogicalType[] {VarCharType.STRING_TYPE, VarCharType.STRING_TYPE, rows.type()},
            new String[] {"op", "snapshot_id", "row"});
    return new JsonPrinter(
        new JsonRowDataSerializationSchema(
            line, TimestampFormat.ISO_8601, LITERAL, "null", true, false),
        change ->
            GenericRowData.of(
                StringData.fromString(change.getRowKind().shortString()),
                StringData.fromString(Printer.snapshotId(change)),
                rows.convert(change)));
  }
}
