package io.icewake.sink.internal.work;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.source.internal.keys.KeyIndexes;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;

/** The target as a worker sees it: a table to write files for, and the record of those files. */
public final class TargetFiles {
  private final Written written = Written.empty();
  private final FileIO store;
  private final Table table;
  private final long memoryBytes;
  private final OwnNames names;
  private final KeyIndexes indexes;

  TargetFiles(TableMetadata layout, FileIO io, long memoryBytes, KeyIndexes indexes) {
    this.indexes = indexes;
    this.store = io;
    this.memoryBytes = memoryBytes;
    this.names = OwnNames.of(layout);
    LocationProvider locations =
        new ShortLocations(LocationProviders.locationsFor(layout.location(), layout.properties()));
    table =
        new BaseTable(
            new StaticTableOperations(layout, new Recording(io, this::creating), locations),
            "replica");
  }

  /** It has the columns and specs that the window will commit, and no snapshots. */
  public Table table() {
    return table;
  }

  /** The store itself. Unlike the table's, it keeps no record: see {@link #creating}. */
  public FileIO store() {
    return store;
  }

  /** Has a file deleted if the window fails. */
  public synchronized void creating(String location) {
    written.disposable().add(location);
  }

  /** The heap that the piece has leased, for its open files and buffers. */
  public long memoryBytes() {
    return memoryBytes;
  }

  /** Those of the worker's process, for the piece's readers. */
  public KeyIndexes indexes() {
    return indexes;
  }

  /** Makes the names of new files. */
  public OutputFileFactory.Builder names() {
    return OutputFileFactory.builderFor(table, 0, 0).operationId(uniqueName());
  }

  /** What a name must hold, for the file to be swept if it is left over. */
  public String uniqueName() {
    return names.unique();
  }

  public synchronized void add(DataFile file) {
    written.data().add(file);
  }

  public synchronized void add(DeleteFile file) {
    written.deletes().add(file);
  }

  /** Keeps a file even if the window fails. */
  public synchronized void keep(String location) {
    written.disposable().remove(location);
  }

  /** A copy, since the threads of a piece that was given up may still add to it. */
  synchronized Written written() {
    Written copy = Written.empty();
    copy.add(written);
    return copy;
  }

  private record Recording(FileIO io, Consumer<String> created) implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      return io.newInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
      created.accept(location);
      return io.newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
      io.deleteFile(location);
    }
  }
}
