package io.icewake.source.internal.base;

import com.google.errorprone.annotations.FormatMethod;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A stop that no retry can mend. The message is one line with the cause and the remedy. It names
 * options as a {@link Phrase} does, and spells them as flags until it is {@link #spelled}.
 */
public final class Refusal extends IllegalArgumentException {
  private static final long serialVersionUID = 2L;

  private final Phrase phrase;

  @FormatMethod
  public Refusal(String format, @Nullable Object... arguments) {
    this(Phrase.of(format, arguments));
  }

  private Refusal(Phrase phrase) {
    super(phrase.toString());
    this.phrase = phrase;
  }

  /** The same refusal in final words, which outlast Flink's keeping only the text of a failure. */
  public Refusal spelled(Function<String, Caller> callerOfOption) {
    Refusal spelled = new Refusal("%s", phrase.spelled(callerOfOption));
    spelled.setStackTrace(getStackTrace());
    return spelled;
  }
}
