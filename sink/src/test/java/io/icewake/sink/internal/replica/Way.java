package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Options;
import org.apache.iceberg.FileFormat;

/** The ways to keep a replica. */
enum Way {
  ROWS,
  KEEP,
  RESOLVE,
  VECTORS,
  PARTS;

  Options options() {
    Options options =
        Options.by(Caller.FLAG).with(MODE, (this == ROWS ? Mode.ROWS : Mode.FILES).toString());
    return switch (this) {
      case ROWS, KEEP -> options;
      case RESOLVE -> options.with(EQUALITY_DELETES, EqualityDeleteHandling.RESOLVE);
      case PARTS -> options.with(FILE_FORMAT, FileFormat.PARQUET);
      case VECTORS ->
          options.with(EQUALITY_DELETES, EqualityDeleteHandling.RESOLVE).with(FORMAT_VERSION, 3);
    };
  }
}
