package io.icewake.cli.foreign;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.serializers.internal.Feature;
import io.icewake.testing.TestTable;
import io.icewake.testing.Values.VariantText;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The types that Flink 1.20 or its Iceberg lacks, on both lines. */
class NewerTypesTest {
  private static final Variant TEXT = Variant.of(Variants.emptyMetadata(), Variants.of("text"));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"--mode=mirror", "--mode=rows", "--equality-deletes=resolve", "--where=id < 9"})
  void everyReplicaTakesAVariant(String option) throws Exception {
    String source = variants(FileFormat.PARQUET).location();
    Path target = folder.resolve("target");

    replicate(0, source, target, option);

    Invocation.exits(0, "verify", source, target);
    try (CloseableIterable<Record> rows =
        IcebergGenerics.read(TestTable.load(target).table()).build()) {
      assertThat(rows)
          .map(row -> List.of(row.get(0), new VariantText((Variant) row.get(1))))
          .containsExactly(List.of(1, new VariantText(TEXT)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "AVRO"})
  void aFeedPrintsAVariantOrNamesIt(FileFormat format) throws Exception {
    String source = variants(format).location();

    if (Feature.VARIANTS.isPresent()) {
      assertThat(Invocation.exits(0, "changes", source).out()).contains("text");
    } else {
      assertThat(Invocation.exits(2, "changes", source).err()).contains("'doc'", "Flink 2.1");
    }
    assertThat(Invocation.exits(0, "changes", source, "--columns=id").out()).contains("-D");
  }

  @Test
  void aGeometryIsCopiedOnBothLinesAndRewrittenOrNamed() throws Exception {
    TestTable table = variants(FileFormat.PARQUET);
    table.table().updateSchema().addColumn("shape", Types.GeometryType.crs84()).commit();

    replicate(0, table.location(), folder.resolve("files"), "--equality-deletes=resolve");
    replicate(0, table.location(), folder.resolve("mirror"), "--mode=mirror");
    replicate(0, table.location(), folder.resolve("without"), "--columns=* EXCEPT (shape)");
    Invocation rows =
        replicate(
            Feature.SPATIAL_TYPES.isPresent() ? 0 : 2,
            table.location(),
            folder.resolve("rows"),
            "--mode=rows");

    assertThat(rows.err().contains("'shape'")).isEqualTo(!Feature.SPATIAL_TYPES.isPresent());
  }

  private static Invocation replicate(int code, String source, Path target, String option)
      throws Exception {
    return option.startsWith("--where")
        ? Invocation.exits(code, "replicate", source, target, "--once", option, "--mode=files")
        : Invocation.exits(code, "replicate", source, target, "--once", option);
  }

  private TestTable variants(FileFormat format) {
    Schema schema =
        new Schema(
            Types.NestedField.required(1, "id", Types.IntegerType.get()),
            Types.NestedField.optional(2, "doc", Types.VariantType.get()));
    TestTable table =
        TestTable.at(folder.resolve("source"))
            .schema(schema)
            .key("id")
            .formatVersion(3)
            .fileFormat(format)
            .create();
    table.append(row(1, TEXT), row(2, TEXT));
    table.deleteKeys(2);
    return table;
  }
}
