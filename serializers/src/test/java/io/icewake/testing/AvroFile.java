package io.icewake.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/** An Avro file in memory, to be changed in ways that Iceberg's own writers rule out. */
public record AvroFile(Schema schema, Map<String, byte[]> header, List<GenericRecord> records) {
  public static AvroFile read(Path path) {
    try (DataFileReader<GenericRecord> in =
        new DataFileReader<>(path.toFile(), new GenericDatumReader<>())) {
      Map<String, byte[]> header = new HashMap<>();
      in.getMetaKeys().stream()
          .filter(key -> !key.startsWith("avro."))
          .forEach(key -> header.put(key, in.getMeta(key)));
      List<GenericRecord> records = new ArrayList<>();
      in.forEach(records::add);
      return new AvroFile(in.getSchema(), header, records);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public AvroFile withSchema(UnaryOperator<String> edit) {
    return new AvroFile(new Schema.Parser().parse(edit.apply(schema.toString())), header, records);
  }

  /** Writes a block for each record, and returns where the header and each block end. */
  public List<Long> write(Path path) {
    try (DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      header.forEach(out::setMeta);
      Files.createDirectories(path.getParent());
      out.create(schema, path.toFile());
      List<Long> ends = new ArrayList<>(List.of(out.sync()));
      for (GenericRecord record : records) {
        out.append(record);
        ends.add(out.sync());
      }
      return ends;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
