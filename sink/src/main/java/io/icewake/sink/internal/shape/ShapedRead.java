package io.icewake.sink.internal.shape;

import io.icewake.source.internal.read.ReadSpec;
import java.io.Serializable;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;

/** What to read of the source, and what makes the target's rows of that. */
public record ShapedRead(ReadSpec spec, RowShaper shaper) implements Serializable {
  public static ShapedRead of(Table source, RowShaper shaper, Expression filter) {
    return new ShapedRead(
        ReadSpec.of(source, shaper.readSchema(), shaper.source(), filter), shaper);
  }
}
