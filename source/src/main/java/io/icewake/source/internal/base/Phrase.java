package io.icewake.source.internal.base;

import com.google.errorprone.annotations.FormatMethod;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Words that name options, and are spelled once it is known who reads them. An argument may be an
 * {@link OptionDef}, a {@link Mention} or another phrase.
 */
public record Phrase(String format, List<Serializable> arguments) implements Serializable {

  @FormatMethod
  public static Phrase of(String format, @Nullable Object... arguments) {
    return new Phrase(format, Arrays.stream(arguments).map(Phrase::kept).toList());
  }

  /** The text, with each option as its caller knows it. */
  public String spelled(Function<String, Caller> callerOfOption) {
    Object[] spelled =
        arguments.stream().map(argument -> spell(argument, callerOfOption)).toArray();
    return String.format(Locale.ROOT, format, spelled);
  }

  @Override
  public String toString() {
    return spelled(option -> Caller.FLAG);
  }

  private static Object spell(Serializable argument, Function<String, Caller> callerOfOption) {
    if (argument instanceof Mention mention) {
      return mention.by(callerOfOption.apply(mention.option()));
    }
    return argument instanceof Phrase inner ? inner.spelled(callerOfOption) : argument;
  }

  private static Serializable kept(@Nullable Object argument) {
    if (argument instanceof OptionDef<?> option) {
      return option.mention();
    }
    return argument instanceof Mention || argument instanceof Phrase || argument instanceof Number
        ? (Serializable) argument
        : String.valueOf(argument);
  }
}
