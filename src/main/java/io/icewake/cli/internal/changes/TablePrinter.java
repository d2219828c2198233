package io.icewake.cli.internal.changes;

import io.icewake.cli.internal.process.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;

/** Aligned columns. No value is cut short: the header comes again when a column must grow. */
final class TablePrinter implements Printer {
  /** A longer value overflows, rather than pushing every other row's columns off the screen. */
  private static final int MAX_WIDTH = 48;

  private final Printable rows;
  private final List<Cell> cells;
  private final List<String> header;
  private final int[] widths;
  private final List<List<String>> lines = new ArrayList<>();

  TablePrinter(Printable rows) {
    this.rows = rows;
    this.cells = rows.type().getChildren().stream().map(Cell::new).toList();
    this.header =
        Stream.concat(Stream.of("op", "snapshot_id"), rows.type().getFieldNames().stream())
            .map(Terminal::escape)
            .toList();
    this.widths = new int[header.size()];
  }

  @Override
  public int add(RowData change) {
    List<String> line = spell(change);
    lines.add(line);
    return line.stream().mapToInt(String::length).sum();
  }

  @Override
  public String takePage() {
    StringBuilder text = new StringBuilder();
    boolean widened = widen(header);
    for (List<String> line : lines) {
      widened |= widen(line);
    }
    if (widened) {
      append(header, text);
    }
    lines.forEach(line -> append(line, text));
    lines.clear();
    return text.toString();
  }

  private List<String> spell(RowData change) {
    GenericRowData row = (GenericRowData) rows.convert(change);
    List<String> line = new ArrayList<>();
    line.add(change.getRowKind().shortString());
    line.add(Objects.requireNonNullElse(Printer.snapshotId(change), "NULL"));
    for (int i = 0; i < cells.size(); i++) {
      line.add(Terminal.escape(cells.get(i).of(row.getField(i))));
    }
    return line;
  }

  private boolean widen(List<String> line) {
    boolean widened = false;
    for (int i = 0; i < widths.length - 1; i++) {
      int width = Math.min(MAX_WIDTH, line.get(i).length());
      if (width > widths[i]) {
        widths[i] = width;
        widened = true;
      }
    }
    return widened;
  }

  private void append(List<String> line, StringBuilder text) {
    for (int i = 0; i < widths.length - 1; i++) {
      text.append(line.get(i))
          .append(" ".repeat(2 + Math.max(0, widths[i] - line.get(i).length())));
    }
    text.append(line.get(widths.length - 1)).append('\n');
  }
}
