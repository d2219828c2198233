package io.icewake.testing;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Parquet files as tools other than Iceberg write them. */
public final class ImportedFile {
  private ImportedFile() {}

  /**
   * Writes a file into the table's folder, and commits nothing.
   *
   * @param columns in Parquet's notation
   */
  public static DataFiles.Builder write(
      TestTable table, String columns, List<Consumer<Group>> rows) {
    MessageType type = MessageTypeParser.parseMessageType("message imported {" + columns + "}");
    Path path = ForeignTable.path(table.location()).resolve(UUID.randomUUID() + ".parquet");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path))
            .withConf(TestTable.hadoop())
            .withType(type)
            .build()) {
      for (Consumer<Group> filler : rows) {
        Group row = new SimpleGroup(type);
        filler.accept(row);
        writer.write(row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return entry(table, path, rows.size());
  }

  public static void editFooter(Path file, Consumer<FileMetaData> edit) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int size = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    int start = bytes.length - 8 - size;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, size));
    edit.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(BytesUtils.intToBytes(out.size() - start));
    out.write(bytes, bytes.length - 4, 4);
    Files.write(file, out.toByteArray());
  }

  /** A manifest's record of a file, with no statistics. */
  public static DataFiles.Builder entry(TestTable table, Path file, int rows) {
    return DataFiles.builder(table.table().spec())
        .withPath(file.toString())
        .withFileSizeInBytes(file.toFile().length())
        .withRecordCount(rows);
  }

  public static void append(TestTable table, DataFiles.Builder file) {
    table.commit(table.table().newAppend().appendFile(file.build()));
  }

  /** Gives the table the name mapping that an import sets. */
  public static void mapNames(TestTable table) {
    String mapping = NameMappingParser.toJson(MappingUtil.create(table.table().schema()));
    table.table().updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, mapping).commit();
  }
}
