/** Makes Parquet files of some rows and columns of another, a column chunk at a time. */
@NullMarked
package io.icewake.sink.internal.parquet;

import org.jspecify.annotations.NullMarked;
