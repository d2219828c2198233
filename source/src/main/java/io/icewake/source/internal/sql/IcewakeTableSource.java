package io.icewake.source.internal.sql;

import io.icewake.source.Changelog;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.changelog.ChangelogTopology;
import io.icewake.source.internal.changelog.spec.Callers;
import io.icewake.source.internal.changelog.spec.ChangelogOptions;
import io.icewake.source.internal.changelog.spec.ChangelogRequest;
import io.icewake.source.internal.changelog.spec.MetadataColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.flink.source.ScanContext;

/** A table's changelog as the planner sees it. */
final class IcewakeTableSource
    implements ScanTableSource,
        SupportsProjectionPushDown,
        SupportsFilterPushDown,
        SupportsReadingMetadata {
  private final TableOptions options;
  private final ResolvedSchema declared;
  private RowType columns;
  private Expression filter = Expressions.alwaysTrue();
  private List<MetadataColumn> metadata = List.of();

  IcewakeTableSource(TableOptions options, ResolvedSchema declared) {
    this.options = options;
    this.declared = declared;
    this.columns = physicalColumns();
  }

  @Override
  public ChangelogMode getChangelogMode() {
    if (ChangelogOptions.parse(options.changelogOptions(), Callers.SQL)
            .get(ChangelogOptions.CHANGELOG)
        == Changelog.FULL) {
      return ChangelogMode.all();
    }
    if (declared.getPrimaryKey().isEmpty()) {
      throw new Refusal(
          "Cannot read an upsert changelog without a key: declare a PRIMARY KEY, or read the full changelog");
    }
    return ChangelogMode.upsert();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    RowType wanted = columns;
    List<String> key =
        declared
            .getPrimaryKey()
            .map(UniqueConstraint::getColumns)
            .filter(wanted.getFieldNames()::containsAll)
            .orElse(List.of());
    ChangelogRequest request =
        new ChangelogRequest(
            options.loader(),
            options.changelogOptions(),
            Callers.SQL,
            table -> DeclaredColumns.select(table, wanted),
            key,
            filter,
            metadata);
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext provider, StreamExecutionEnvironment environment) {
        return ChangelogTopology.byKeyOrRow(environment, request, provider::generateUid);
      }

      @Override
      public boolean isBounded() {
        return false;
      }
    };
  }

  @Override
  public boolean supportsNestedProjection() {
    return false;
  }

  @Override
  public void applyProjection(int[][] fields, DataType producedType) {
    List<RowType.RowField> before = columns.getFields();
    columns = new RowType(Stream.of(fields).map(path -> before.get(path[0])).toList());
  }

  /** Flink applies every filter again, because Iceberg lets nulls pass some comparisons. */
  @Override
  public Result applyFilters(List<ResolvedExpression> filters) {
    List<ResolvedExpression> accepted = new ArrayList<>();
    for (ResolvedExpression candidate : filters) {
      Optional<Expression> converted = PushedFilters.convert(candidate, physicalColumns());
      if (converted.isPresent()) {
        filter = Expressions.and(filter, converted.get());
        accepted.add(candidate);
      }
    }
    return Result.of(accepted, filters);
  }

  @Override
  public Map<String, DataType> listReadableMetadata() {
    Map<String, DataType> types = new LinkedHashMap<>();
    Stream.of(MetadataColumn.values())
        .forEach(column -> types.put(column.columnName(), column.type()));
    return types;
  }

  @Override
  public void applyReadableMetadata(List<String> keys, DataType producedType) {
    metadata = keys.stream().map(MetadataColumn::named).toList();
  }

  @Override
  public DynamicTableSource copy() {
    IcewakeTableSource copy = new IcewakeTableSource(options, declared);
    copy.columns = columns;
    copy.filter = filter;
    copy.metadata = metadata;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return "Icewake";
  }

  private RowType physicalColumns() {
    return (RowType) declared.toPhysicalRowDataType().getLogicalType();
  }
}
