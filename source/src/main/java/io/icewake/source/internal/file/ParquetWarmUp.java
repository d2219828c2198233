package io.icewake.source.internal.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * Loads Parquet's own library, by reading one row from memory. Iceberg's reader has a copy of its
 * own, so the first commit with deletes would wait for about a thousand classes.
 */
public final class ParquetWarmUp {
  private ParquetWarmUp() {}

  /** Whether the row could be read by its page. */
  public static boolean run() {
    MessageType columns =
        MessageTypeParser.parseMessageType("message m { optional int64 id = 1; }");
    InMemoryOutputFile file = new InMemoryOutputFile();
    try {
      try (ParquetWriter<Group> writer =
          ExampleParquetWriter.builder(new OutputStreamAdapter(file.create()))
              .withConf(new Configuration(false))
              .withType(columns)
              .build()) {
        writer.write(new SimpleGroup(columns).append("id", 1L));
      }
      return Excerpt.of(file.toInputFile(), Set.of(1), BitSet.valueOf(new long[] {1})).isPresent();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
