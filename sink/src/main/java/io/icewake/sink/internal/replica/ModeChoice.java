package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;

import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.kind.MarkedPair;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.kind.TargetChecks;
import io.icewake.sink.internal.options.Mode;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** The mode of a replica, with the reason that the user is told. */
record ModeChoice(Mode mode, Phrase reason) {
  private static final Map<Mode, List<OptionDef<?>>> OWN_OPTIONS =
      Stream.of(Mode.values())
          .collect(Collectors.toMap(mode -> mode, mode -> TargetKinds.create(mode).ownOptions()));

  /** Chooses the mode, and refuses a target or an option that belongs to another. */
  static ModeChoice of(Options options, Table source, @Nullable Table target) {
    Optional<Mode> made =
        target == null ? Optional.empty() : modeOfReplica(options, source, target);
    ModeChoice choice =
        Mode.asked(options)
            .map(mode -> new ModeChoice(mode, Phrase.of("%s was given", MODE.as(mode))))
            .orElseGet(() -> automatic(options, source, made, target != null));
    choice.checkOptions(options);
    if (target != null && made.isPresent() && made.get() != choice.mode) {
      throw new Refusal(
          "%s is a %s-mode replica, but %s. Use the options that made it, or choose another target",
          target.name(), made.get(), choice.reason);
    }
    return choice;
  }

  /** Refuses a table that this source may not write to, whatever the mode. */
  private static Optional<Mode> modeOfReplica(Options options, Table source, Table target) {
    if (TargetChecks.isFailback(source, target)) {
      if (!Mode.MIRROR.isAsked(options)) {
        throw new Refusal(
            "%s was promoted from %s, which is not its replica. To fail back, give %s",
            source.name(), target.name(), MODE.as(Mode.MIRROR));
      }
      return Optional.empty();
    }
    Promotion.fence(target);
    Position.checkSource(source, target);
    return Position.modeOf(target);
  }

  private static ModeChoice automatic(
      Options options, Table source, Optional<Mode> made, boolean targetExists) {
    Optional<OptionDef<?>> reshaping =
        ownOptions(Mode.ROWS).stream().filter(options::has).findFirst();
    boolean filesWillDo =
        !options.has(KEY)
            && options.get(FILE_FORMAT).orElse(FileFormat.PARQUET) == FileFormat.PARQUET;
    if (made.isPresent() && (reshaping.isEmpty() || (made.get() == Mode.FILES && filesWillDo))) {
      return new ModeChoice(made.get(), Phrase.of("the target is a %s-mode replica", made.get()));
    } else if (reshaping.isEmpty() && !targetExists) {
      return new ModeChoice(Mode.FILES, Phrase.of("no option needs rows to be rewritten"));
    } else if (made.isEmpty() && filesWillDo) {
      if (MarkedPair.schemaOf(source, options).identifierFieldIds().isEmpty()) {
        return new ModeChoice(Mode.FILES, Phrase.of("the source has no key for rows mode"));
      } else if (reshaping.isPresent() && options.has(EQUALITY_DELETES)) {
        return new ModeChoice(Mode.FILES, Phrase.of("%s was given", EQUALITY_DELETES));
      }
    }
    return new ModeChoice(
        Mode.ROWS,
        reshaping
            .map(option -> Phrase.of("%s needs rows", option))
            .orElse(Phrase.of("the target exists and is not a files-mode replica")));
  }

  private void checkOptions(Options options) {
    for (Mode other : Mode.values()) {
      for (OptionDef<?> option : ownOptions(other)) {
        if (options.has(option) && !ownOptions(mode).contains(option)) {
          throw new Refusal(
              "%s is for %s mode, and this is %s mode because %s. Leave it out, or use %s",
              option, other, mode, reason, MODE.as(other));
        }
      }
    }
  }

  private static List<OptionDef<?>> ownOptions(Mode mode) {
    return Objects.requireNonNull(OWN_OPTIONS.get(mode));
  }
}
