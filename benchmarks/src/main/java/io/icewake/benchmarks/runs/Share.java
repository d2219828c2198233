package io.icewake.benchmarks.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.icewake.benchmarks.data.Digest;
import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.benchmarks.data.Orders;
import io.icewake.sink.Replication;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.jspecify.annotations.Nullable;

/**
 * A share of the orders, as Icewake's options and as the same work for the stock source and sink.
 */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes the fields.
public enum Share {
  COLUMNS(Expressions.alwaysTrue(), "id", "customer", "amount AS total", "updated"),
  /** Two of the four partitions. */
  PARTITIONS(Expressions.in("status", "paid", "shipped"), "*"),
  HALF(Expressions.lessThan("customer", 500_000), "*"),
  MASK(Expressions.alwaysTrue(), "id", "customer", "amount", "status", "sha256(note)", "updated"),
  HALF_MASKED(HALF.filter, MASK.columns.toArray(String[]::new));

  private static final int NOTE = 4;

  private final Expression filter;
  private final List<String> columns;

  Share(Expression filter, String... columns) {
    this.filter = filter;
    this.columns = List.of(columns);
  }

  public Map<String, Double> load(Bench bench) throws Exception {
    return Replicas.load(bench, this::options, this::check);
  }

  public Map<String, Double> catchUp(Bench bench) throws Exception {
    return Replicas.catchUp(bench, this::options, this::check);
  }

  /** The source skips files and columns, and a chained operator does the rest. */
  public Map<String, Double> stock(Bench bench) throws Exception {
    Schema read =
        this == COLUMNS
            ? Orders.SCHEMA.select("id", "customer", "amount", "updated")
            : Orders.SCHEMA;
    Schema schema = new Schema(read.columns());
    PartitionSpec spec =
        this == PARTITIONS
            ? PartitionSpec.builderFor(schema).identity("status").build()
            : PartitionSpec.unpartitioned();
    Path target = bench.newFolder();
    Table copy = Folders.create(target, schema, spec);
    Map<String, Double> time =
        Stock.copy(
            bench,
            target,
            source ->
                source.project(FlinkSchemaUtil.toResolvedSchema(schema)).filters(List.of(filter)),
            rows -> masks() ? rows.map(new Masking()).returns(rows.getType()) : rows);
    check(bench, copy);
    return time;
  }

  private Replication options(Replication replication) {
    return replication.filesMode().filter(filter).columns(columns.toArray(String[]::new));
  }

  private boolean masks() {
    return columns.contains("sha256(note)");
  }

  /** The source is read by Iceberg's reader once for each share, and the result is kept with it. */
  private void check(Bench bench, Table target) {
    Table source = bench.table();
    String property = "benchmark.share." + name();
    if (!source.properties().containsKey(property)) {
      ThreadLocal<Masking> masking = ThreadLocal.withInitial(Masking::new);
      Digest expected =
          Oracle.rows(
              source,
              this::keeps,
              row ->
                  this == COLUMNS
                      ? narrowHash(row, 5)
                      : Orders.hash(masks() ? masking.get().map(row) : row));
      source.updateProperties().set(property, expected.toString()).commit();
    }
    Oracle.rows(target, row -> true, row -> this == COLUMNS ? narrowHash(row, 3) : Orders.hash(row))
        .check(
            "the rows of the share",
            Digest.parse(requireNonNull(source.properties().get(property))));
  }

  private boolean keeps(RowData row) {
    return switch (this) {
      case COLUMNS, MASK -> true;
      case PARTITIONS -> Set.of("paid", "shipped").contains(row.getString(3).toString());
      case HALF, HALF_MASKED -> row.getInt(1) < 500_000;
    };
  }

  private static long narrowHash(RowData row, int updated) {
    return Digest.hash(
        row.getLong(0),
        row.getInt(1),
        row.getDouble(2),
        new byte[0],
        new byte[0],
        row.getTimestamp(updated, 6).getMillisecond());
  }

  private static final class Masking implements MapFunction<RowData, RowData> {
    private static final long serialVersionUID = 1L;

    private transient @Nullable MessageDigest sha;

    @Override
    public RowData map(RowData row) {
      if (sha == null) {
        try {
          sha = MessageDigest.getInstance("SHA-256");
        } catch (GeneralSecurityException e) {
          throw new IllegalStateException(e);
        }
      }
      byte[] hash =
          HexFormat.of().formatHex(sha.digest(row.getString(NOTE).toBytes())).getBytes(UTF_8);
      return GenericRowData.of(
          row.getLong(0),
          row.getInt(1),
          row.getDouble(2),
          row.getString(3),
          StringData.fromBytes(hash),
          row.getTimestamp(5, 6));
    }
  }
}
