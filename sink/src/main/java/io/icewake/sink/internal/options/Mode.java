package io.icewake.sink.internal.options;

import io.icewake.source.internal.base.Options;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The name of a kind of target. */
public enum Mode {
  FILES("copy"),
  ROWS("read"),
  MIRROR("copy");

  private final String verb;

  Mode(String verb) {
    this.verb = verb;
  }

  /** What it does with a file of the source. */
  public String verb() {
    return verb;
  }

  public boolean isAsked(Options options) {
    return asked(options).equals(Optional.of(this));
  }

  /** The mode that the user named, unless that is {@code auto}. */
  public static Optional<Mode> asked(Options options) {
    return options.get(ReplicaOptions.MODE).flatMap(Mode::named);
  }

  public static Optional<Mode> named(@Nullable String name) {
    return Arrays.stream(values()).filter(mode -> mode.toString().equals(name)).findFirst();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
