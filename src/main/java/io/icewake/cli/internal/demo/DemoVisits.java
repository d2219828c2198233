package io.icewake.cli.internal.demo;

import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileWriterFactory;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;

/** A merge-on-read table with no key. */
final class DemoVisits {
  private final TableAddress address;
  private final Table table;
  private final OutputFileFactory names;
  private final FileWriterFactory<Record> writers;

  DemoVisits(TableAddress address) {
    this.address = address;
    table = address.load();
    names = OutputFileFactory.builderFor(table, 0, 0).build();
    writers = new GenericFileWriterFactory.Builder(table).build();
  }

  static DemoVisits create(Path folder) {
    TableAddress address = TableAddresses.folder(folder.toString());
    address.create(Map.of()).updateSchema().addColumn("page", Types.StringType.get()).commit();
    return new DemoVisits(address);
  }

  void tag(String name) {
    table.manageSnapshots().createTag(name, table.currentSnapshot().snapshotId()).commit();
  }

  TableAddress address() {
    return address;
  }

  DataFile insert(String... pages) throws IOException {
    DataFile file = write(pages);
    table.newAppend().appendFile(file).commit();
    return file;
  }

  void update(String file, long position, String page) throws IOException {
    PositionDeleteWriter<Record> deletes =
        writers.newPositionDeleteWriter(names.newOutputFile(), table.spec(), null);
    try (deletes) {
      deletes.write(PositionDelete.<Record>create().set(file, position));
    }
    table.newRowDelta().addDeletes(deletes.toDeleteFile()).addRows(write(page)).commit();
  }

  private DataFile write(String... pages) throws IOException {
    DataWriter<Record> rows = writers.newDataWriter(names.newOutputFile(), table.spec(), null);
    try (rows) {
      for (String page : pages) {
        rows.write(GenericRecord.create(table.schema()).copy("page", page));
      }
    }
    return rows.toDataFile();
  }
}
