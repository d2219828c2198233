package io.icewake.source.internal.file;

import java.io.IOException;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestListFile;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.jspecify.annotations.Nullable;

/**
 * A store for Iceberg's own code to read through. An Avro file that is cut short fails instead of
 * ending early, and so does a Parquet page whose checksum is wrong.
 */
public class CheckedFileIO implements FileIO {
  private static final long serialVersionUID = 1L;

  /** Few manifests are larger, and those are read twice: once to check them. */
  private static final int IN_MEMORY_BYTES = 16 << 20;

  private final FileIO store;

  private CheckedFileIO(FileIO store) {
    this.store = store;
  }

  public static FileIO of(FileIO store) {
    if (store instanceof CheckedFileIO) {
      return store;
    }
    return store instanceof SupportsBulkOperations bulk ? new Bulk(bulk) : new CheckedFileIO(store);
  }

  @Override
  public InputFile newInputFile(String location) {
    return checked(store.newInputFile(location), -1);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return checked(
        location.endsWith(".avro")
            ? store.newInputFile(location)
            : store.newInputFile(location, length),
        length);
  }

  @Override
  public InputFile newInputFile(ManifestListFile list) {
    return new AvroInput(store.newInputFile(list), -1, -1);
  }

  @Override
  public InputFile newInputFile(ManifestFile manifest) {
    long entries =
        Stream.of(
                manifest.addedFilesCount(),
                manifest.existingFilesCount(),
                manifest.deletedFilesCount())
            .mapToLong(count -> count == null ? Integer.MIN_VALUE : count)
            .sum();
    return new AvroInput(store.newInputFile(manifest.path()), manifest.length(), entries);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return store.newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    store.deleteFile(location);
  }

  private static InputFile checked(InputFile file, long recordedLength) {
    FileFormat format = FileFormat.fromFileName(file.location());
    return format == FileFormat.AVRO
        ? new AvroInput(file, recordedLength, -1)
        : format == FileFormat.PARQUET ? CheckedInput.streamed(file) : file;
  }

  private static final class Bulk extends CheckedFileIO implements SupportsBulkOperations {
    private static final long serialVersionUID = 1L;

    private final SupportsBulkOperations store;

    Bulk(SupportsBulkOperations store) {
      super(store);
      this.store = store;
    }

    @Override
    public void deleteFiles(Iterable<String> locations) {
      store.deleteFiles(locations);
    }
  }

  private static final class AvroInput implements InputFile {
    private final InputFile file;
    private final long recordedLength;
    private final long recordedRows;
    private @Nullable InputFile whole;

    AvroInput(InputFile file, long recordedLength, long recordedRows) {
      this.file = file;
      this.recordedLength = recordedLength;
      this.recordedRows = recordedRows;
    }

    @Override
    public long getLength() {
      return whole().getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return whole().newStream();
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }

    private InputFile whole() {
      if (whole == null) {
        try {
          InputFile input = CheckedInput.atTrueLength(file, recordedLength, IN_MEMORY_BYTES);
          AvroBlocks.read(input).checkAgainst(location(), recordedLength, recordedRows);
          whole = input;
        } catch (NotFoundException missing) {
          throw missing; // Iceberg's clean-ups pass over a file that another has deleted.
        } catch (IOException | RuntimeException e) {
          throw ReadFailure.naming(location(), e);
        }
      }
      return whole;
    }
  }
}
