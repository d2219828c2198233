package io.icewake.source.internal.file;

import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Types.NestedField;

/** What a file says of itself, apart from its rows. */
interface Outline {
  long rowCount();

  /** Empty for ORC, whose reader holds the columns against the table's on its own. */
  Optional<List<FileColumn>> columns();

  /** The range of a field's values, if the file records it. */
  Optional<ValueRange> range(NestedField field, Optional<FileColumn> column);
}
