package io.icewake.source.internal.read;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.ReadFailure;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadFailureTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"2,PARQUET", "2,ORC", "2,AVRO", "3,PARQUET"})
  void aShortOrMissingFileFailsByName(int version, FileFormat format) throws IOException {
    TestTable table = TestTable.at(folder).formatVersion(version).fileFormat(format).create();
    table.append(row(1, "eu", "a"), row(2, "eu", "b"), row(3, "eu", "c"));
    table.deleteKeys(1);
    table.positionDelete(row -> row.get(0).equals(2));
    DataChangeTask task = Changes.plan(table.table(), null, table.head()).get(0);
    List<ContentFile<?>> files = new ArrayList<>(task.deletesAfter());
    files.add(task.file());

    for (ContentFile<?> file : files) {
      Path path = Path.of(file.location());
      byte[] content = Files.readAllBytes(path);
      int kept = file.format() == FileFormat.PUFFIN ? 10 : content.length - 20;
      Files.write(path, Arrays.copyOf(content, kept));
      assertFailsNaming(table, task, file);
      Files.delete(path);
      assertFailsNaming(table, task, file);
      Files.write(path, content);
    }
    assertThat(Changes.load(table)).isEqualTo(Rows.of(row(3, "eu", "c")));
  }

  @Test
  void aWholeFileWithFewerRowsThanRecordedIsRead() {
    TestTable table = TestTable.at(folder).create();
    DataFile written = table.write(List.of(row(1, "eu", "a"))).get(0);
    DataFile file =
        DataFiles.builder(table.table().spec()).copy(written).withRecordCount(2).build();

    table.commit(table.table().newAppend().appendFile(file));

    assertThat(Changes.load(table)).isEqualTo(Rows.of(row(1, "eu", "a")));
  }

  @Test
  void aTypeThatIcebergCannotReadIsRefusedInOneLine() {
    TestTable table = TestTable.at(folder).formatVersion(3).fileFormat(FileFormat.ORC).create();
    table.append(row(1, "eu", "a"));
    table.table().updateSchema().addColumn("extra", Types.VariantType.get()).commit();

    assertThatThrownBy(() -> Changes.load(table))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(table.dataFiles().get(0).location())
        .hasMessageContaining("variant")
        .hasMessageNotContaining("\n");
  }

  @Test
  void aGeospatialColumnIsRefusedByNameOnlyWhenItIsRead() {
    TestTable table = TestTable.at(folder).formatVersion(3).create();
    Snapshot head = table.append(row(1, "eu", "a"));
    table.table().updateSchema().addColumn("shape", Types.GeometryType.crs84()).commit();

    assertThatThrownBy(() -> Changes.load(table))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("column shape");
    assertThat(
            Changes.read(table.table(), null, head, TestTable.SCHEMA, Expressions.alwaysTrue(), 1)
                .inserts())
        .isEqualTo(Rows.of(row(1, "eu", "a")));
  }

  private static void assertFailsNaming(TestTable table, DataChangeTask task, ContentFile<?> file) {
    Table source = table.table();
    ChangeReader reader =
        new ChangeReader(
            source.io(),
            Changes.wholeRows(source),
            new DeleteCache(new MemoryBudget(4 << 20)),
            KeyIndexes.NONE);
    assertThatThrownBy(() -> Changes.list(source.schema(), reader.inserts(task)))
        .isInstanceOf(ReadFailure.class)
        .hasMessageStartingWith("Cannot read " + file.location());
  }
}
