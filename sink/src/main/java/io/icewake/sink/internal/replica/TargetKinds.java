package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.files.FilesKind;
import io.icewake.sink.internal.kind.TargetKind;
import io.icewake.sink.internal.mirror.MirrorKind;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.rows.RowsKind;

/** The one place that knows every kind of target. */
public final class TargetKinds {
  private TargetKinds() {}

  public static TargetKind create(Mode mode) {
    return switch (mode) {
      case FILES -> new FilesKind();
      case ROWS -> new RowsKind();
      case MIRROR -> new MirrorKind();
    };
  }
}
