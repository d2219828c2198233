package io.icewake.sink.internal.work;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.icewake.sink.internal.parquet.PositionPages;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.io.OutputFile;

/** Writes a data file's dead positions: a file of its own in v2, a deletion vector from v3 on. */
public final class PositionWriter {
  /** Holds a page of 20,000 positions. Each writer allocates this much, however few it writes. */
  private static final Map<String, String> PAGE_SIZE =
      Map.of(TableProperties.DELETE_PARQUET_PAGE_SIZE_BYTES, String.valueOf(192 << 10));

  private final TargetFiles files;
  private final Table target;

  public PositionWriter(TargetFiles files) {
    this.files = files;
    this.target = files.table();
  }

  public static PositionDeleteWriter<Record> open(
      Table table, FileFormat format, OutputFile file, Place place) {
    return new GenericFileWriterFactory.Builder(table)
        .deleteFileFormat(format)
        .writerProperties(PAGE_SIZE)
        .build()
        .newPositionDeleteWriter(
            EncryptedFiles.plainAsEncryptedOutput(file), place.spec(), place.partition());
  }

  /** Adds the file to the target. There is none for no positions. */
  @CanIgnoreReturnValue
  public Optional<DeleteFile> write(String dataFile, Place place, PositionDeleteIndex dead)
      throws IOException {
    if (dead.isEmpty()) {
      return Optional.empty();
    }
    DeleteFile file =
        TableUtil.formatVersion(target) >= 3
            ? writeVector(dataFile, place, dead)
            : writeParquet(dataFile, place, dead);
    files.add(file);
    return Optional.of(file);
  }

  private DeleteFile writeParquet(String dataFile, Place place, PositionDeleteIndex dead)
      throws IOException {
    String location =
        place.location(target, FileFormat.PARQUET.addExtension("positions-" + files.uniqueName()));
    return PositionPages.write(
        target, target.io().newOutputFile(location), dataFile, dead, place.deleteFile());
  }

  /** Alone in its Puffin file: expiry deletes the whole file once any vector in it is replaced. */
  private DeleteFile writeVector(String dataFile, Place place, PositionDeleteIndex dead)
      throws IOException {
    DVFileWriter writer =
        new BaseDVFileWriter(files.names().format(FileFormat.PUFFIN).build(), location -> null);
    try (writer) {
      writer.delete(dataFile, dead, place.spec(), place.partition());
    }
    return writer.result().deleteFiles().get(0);
  }
}
