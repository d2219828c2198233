package io.icewake.sink.random;

import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.sink.internal.replica.Claim;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** What must hold of a replica, by Iceberg's own reader. */
final class ReplicaChecks {
  private ReplicaChecks() {}

  /** The target's head equals the source snapshot that it claims. */
  static void assertEqualsItsClaim(Table source, Table target) {
    Claim claim = Claim.of(source, target);
    Snapshot claimed = claim.snapshotId() == null ? null : source.snapshot(claim.snapshotId());
    assertThat(claimed == null).as("claims no snapshot").isEqualTo(claim.snapshotId() == null);
    assertSame(
        StockReader.rows(source, claimed, claim.sourceProjection(), claim.filter()),
        StockReader.rows(target, target.currentSnapshot()));
  }

  /** The target has the columns and rows of the source's head. This trusts no claim. */
  static void assertCaughtUp(Table source, Table target, Setup setup) {
    List<NestedField> columns = new ArrayList<>(setup.columns(source.schema()));
    if (!setup.columnIds().isEmpty()) {
      // The order of chosen columns is the user's.
      List<String> order = target.schema().columns().stream().map(NestedField::name).toList();
      columns.sort(Comparator.comparing(column -> order.indexOf(column.name())));
    }
    Schema expected = new Schema(columns);
    assertThat(shape(target.schema().asStruct())).isEqualTo(shape(expected.asStruct()));
    assertSame(
        StockReader.rows(source, source.currentSnapshot(), expected, setup.filter(source.schema())),
        StockReader.rows(target, target.currentSnapshot()));
    assertFilesAreItsOwn(target, setup.options());
  }

  private static void assertFilesAreItsOwn(Table target, Options options) {
    TestTable replica = TestTable.of(target);
    List<DeleteFile> deletes = replica.deleteFiles();
    assertThat(Stream.concat(replica.dataFiles().stream(), deletes.stream()))
        .allSatisfy(file -> assertThat(file.location()).startsWith(target.location()));
    if (options.get(EQUALITY_DELETES).orElse(null) == EqualityDeleteHandling.RESOLVE) {
      assertThat(deletes).noneMatch(file -> file.content() == FileContent.EQUALITY_DELETES);
    }
    if (options.has(FORMAT_VERSION)) {
      assertThat(replica.formatVersion()).isEqualTo(options.get(FORMAT_VERSION).orElseThrow());
    }
  }

  private static void assertSame(Rows expected, Rows actual) {
    assertThat(actual.equals(expected))
        .withFailMessage(
            () ->
                "The replica lacks "
                    + expected.minus(actual)
                    + "\nand adds "
                    + actual.minus(expected))
        .isTrue();
  }

  /** Names, order and types, without the field ids. */
  private static Object shape(Type type) {
    if (!type.isNestedType()) {
      return type.toString();
    }
    return type.asNestedType().fields().stream()
        .map(field -> List.of(field.name(), shape(field.type())))
        .toList();
  }
}
