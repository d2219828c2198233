package io.icewake.sink.internal.replica;

import java.util.List;
import java.util.function.Supplier;

/**
 * What the next window would do.
 *
 * @param reason why this mode, as a phrase: "the target is a files-mode replica"
 * @param pending whether there is anything to write, if only a marker, a schema or a pin
 * @param size plans the window, which only a dry run needs
 * @param warnings likewise lists what a resync would discard
 */
public record Preview(
    Mode mode,
    String reason,
    boolean pending,
    Supplier<Size> size,
    Supplier<List<String>> warnings) {
  /** The source files to copy (files mode) or to read (rows mode). */
  public record Size(long files, long bytes) {}
}
