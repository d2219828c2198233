package io.icewake.source.internal.changelog.pair;

import io.icewake.source.internal.changelog.spec.MetadataColumn;
import io.icewake.source.internal.changelog.split.WindowHeader;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Gives rows their kind and their metadata columns, and sends them to the user's job. */
final class Events {
  private final List<MetadataColumn> metadata;
  private final Consumer<RowData> output;

  Events(List<MetadataColumn> metadata, Consumer<RowData> output) {
    this.metadata = metadata;
    this.output = output;
  }

  /** Takes over the row. */
  void emit(RowKind kind, BinaryRowData row, WindowHeader stamp) {
    if (metadata.isEmpty()) {
      row.setRowKind(kind);
      output.accept(row);
      return;
    }
    GenericRowData values = new GenericRowData(metadata.size());
    for (int i = 0; i < metadata.size(); i++) {
      values.setField(i, value(metadata.get(i), kind, stamp));
    }
    output.accept(new JoinedRowData(kind, row, values));
  }

  private static @Nullable Object value(MetadataColumn column, RowKind kind, WindowHeader stamp) {
    return switch (column) {
      case CHANGE_TYPE -> StringData.fromString(kind.name());
      case COMMIT_SNAPSHOT_ID -> stamp.to();
      case COMMIT_TIMESTAMP ->
          stamp.to() == null ? null : TimestampData.fromEpochMillis(stamp.commitMillis());
    };
  }
}
