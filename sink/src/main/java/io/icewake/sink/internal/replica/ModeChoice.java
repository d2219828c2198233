package io.icewake.sink.internal.replica;

import io.icewake.source.internal.base.Refusal;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The mode of a replica, with the reason that the user is told. */
record ModeChoice(Mode mode, String reason) {
  /**
   * Chooses the mode, and refuses the options that it cannot honour.
   *
   * @param made the mode of the target, if it is a replica
   */
  static ModeChoice of(ReplicaOptions options, Optional<Mode> made, boolean targetExists) {
    Optional<String> rowsOption = rowsOption(options);
    ModeChoice choice;
    if (options.mode() != null) {
      choice = new ModeChoice(options.mode(), "--mode " + options.mode() + " was given");
    } else if (rowsOption.isPresent()) {
      choice = new ModeChoice(Mode.ROWS, rowsOption.get() + " needs rows");
    } else if (made.isPresent()) {
      choice = new ModeChoice(made.get(), "the target is a " + made.get() + "-mode replica");
    } else if (targetExists) {
      choice = new ModeChoice(Mode.ROWS, "the target exists and is not a files-mode replica");
    } else {
      choice = new ModeChoice(Mode.FILES, "no option needs rows to be rewritten");
    }
    if (choice.mode == Mode.FILES && rowsOption.isPresent()) {
      throw new Refusal(
          "--mode files cannot honour %s, as it copies files unchanged. Leave it out, or use --mode rows",
          rowsOption.get());
    }
    if (choice.mode == Mode.ROWS && options.equalityDeletes() != null) {
      throw new Refusal(
          "--equality-deletes is for files mode, and this is rows mode because %s. Leave it out, or use --mode files",
          choice.reason);
    }
    return choice;
  }

  private static Optional<String> rowsOption(ReplicaOptions options) {
    return Stream.of(
            Map.entry("--where", options.filter() != null),
            Map.entry("--columns", !options.columns().isEmpty()),
            Map.entry("--partition-by", options.partitionBy() != null),
            Map.entry("--file-format", options.fileFormat() != null),
            Map.entry("--key", !options.key().isEmpty()))
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
