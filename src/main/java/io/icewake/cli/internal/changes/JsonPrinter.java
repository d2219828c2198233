package io.icewake.cli.internal.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;

/** Lines in one of Flink's JSON formats. */
final class JsonPrinter implements Printer {
  private final SerializationSchema<RowData> json;
  private final UnaryOperator<RowData> message;
  private final StringBuilder page = new StringBuilder();

  JsonPrinter(SerializationSchema<RowData> json, UnaryOperator<RowData> message)
      throws IOException {
    this.json = json;
    this.message = message;
    try {
      json.open(null);
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  @Override
  public int add(RowData change) {
    String line = new String(json.serialize(message.apply(change)), UTF_8);
    page.append(line).append('\n');
    return line.length();
  }

  @Override
  public String takePage() {
    String text = page.toString();
    page.setLength(0);
    return text;
  }
}
