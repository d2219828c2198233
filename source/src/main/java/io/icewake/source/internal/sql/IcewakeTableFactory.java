package io.icewake.source.internal.sql;

import io.icewake.source.internal.base.Jars;
import io.icewake.source.internal.changelog.spec.ChangelogOptions;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/** The SQL connector {@code icewake}. */
public final class IcewakeTableFactory implements DynamicTableSourceFactory {
  @Override
  public String factoryIdentifier() {
    return "icewake";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Stream.concat(TableOptions.ALL.stream(), ChangelogOptions.ALL.stream())
        .collect(Collectors.toSet());
  }

  /**
   * Checks nothing: Flink answers a failure here with a list of all options, in which it hides only
   * some of the secrets. The source checks them when the query is planned.
   */
  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    Jars.check();
    return IcewakeTableSource.of(
        new TableOptions(context.getObjectIdentifier(), context.getCatalogTable().getOptions()),
        context.getCatalogTable().getResolvedSchema());
  }
}
