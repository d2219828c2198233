package io.icewake.source.internal.file;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.orc.OrcMetrics;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** The footer of an ORC file, as far as Iceberg tells it. */
final class OrcFooter implements Outline {
  private static final MetricsConfig FULL =
      MetricsConfig.from(Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full"), null, null);

  /** Iceberg's bounds of these are exact, and no promotion changes their meaning. */
  private static final Set<Type.TypeID> EXACT =
      Set.of(Type.TypeID.INTEGER, Type.TypeID.LONG, Type.TypeID.DATE, Type.TypeID.STRING);

  private final InputFile file;
  private final ColumnNames names;
  private Metrics metrics;

  private OrcFooter(InputFile file, ColumnNames names) {
    this.file = file;
    this.names = names;
    this.metrics = OrcMetrics.fromInputFile(file, FULL);
  }

  static OrcFooter read(InputFile file, ColumnNames names) {
    // ORC's reader takes a file of no bytes for one of no rows.
    if (file.getLength() == 0) {
      throw ReadFailure.damaged(file.location(), "it is empty");
    }
    return new OrcFooter(file, names);
  }

  @Override
  public long rowCount() {
    return metrics.recordCount();
  }

  @Override
  public Optional<List<FileColumn>> columns() {
    return Optional.empty();
  }

  @Override
  public Optional<ValueRange> range(NestedField field, Optional<FileColumn> column) {
    if (!EXACT.contains(field.type().typeId())) {
      return Optional.empty();
    }
    if (metrics.valueCounts() == null) { // The file has no field ids.
      metrics = OrcMetrics.fromInputFile(file, FULL, names.mapping());
    }
    return Optional.of(ValueRange.of(metrics, field));
  }
}
