package io.icewake.sink.random;

import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.verify.Verdict;
import io.icewake.sink.internal.verify.Verifier;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.StructType;

/** What must hold of a replica, by Iceberg's own reader. */
final class ReplicaChecks {
  private ReplicaChecks() {}

  /** The target's head equals the source snapshot that it claims. */
  static void assertEqualsItsClaim(Table source, Table target, Shape shape) {
    Map<String, String> marker = target.currentSnapshot().summary();
    String id = marker.get(TargetOwner.POSITION);
    Snapshot claimed = id == null ? null : source.snapshot(Long.parseLong(id));
    assertThat(claimed == null).as("claims no snapshot").isEqualTo(id == null);
    Schema followed = source.schemas().get(Integer.valueOf(marker.get("icewake.source.schema-id")));
    assertSame(
        shape.rows(source, claimed, followed), StockReader.rows(target, target.currentSnapshot()));
  }

  /** The target has the columns and rows of the source's head. This trusts no claim. */
  static void assertCaughtUp(Table source, Table target, Setup setup) {
    assertThat(shape(target.schema().asStruct()))
        .isEqualTo(shape(StructType.of(setup.shape().columns(source.schema()))));
    assertSame(
        setup.shape().rows(source, source.currentSnapshot(), source.schema()),
        StockReader.rows(target, target.currentSnapshot()));
    assertFilesAreItsOwn(target, setup.options());
  }

  /** The verifier agrees with Iceberg's reader. */
  static void assertVerifies(TableAddress source, TableAddress target) throws IOException {
    Verdict verdict = Verifier.verify(source, target, 1, 3);
    assertThat(verdict.isEqual()).as("%s", verdict).isTrue();
  }

  private static void assertFilesAreItsOwn(Table target, Options options) {
    TestTable replica = TestTable.of(target);
    List<DeleteFile> deletes = replica.deleteFiles();
    assertThat(Stream.concat(replica.dataFiles().stream(), deletes.stream()))
        .allSatisfy(file -> assertThat(file.location()).startsWith(target.location()));
    if (options.get(EQUALITY_DELETES).orElse(null) == EqualityDeleteHandling.RESOLVE
        || (Mode.FILES.isAsked(options) && options.has(FILE_FORMAT))) {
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
