package io.icewake.sink.internal.filter;

import java.io.Serializable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/** The rows that a replica holds, as the user stated them. */
public interface RowFilter extends Serializable {
  /** The user's own words. The same words keep their meaning after a column is renamed. */
  String text();

  /** An unbound expression that names columns of the schema exactly. */
  Expression resolve(Schema schema);
}
