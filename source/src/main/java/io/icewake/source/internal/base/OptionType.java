package io.icewake.source.internal.base;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * How the value of an option is read from text.
 *
 * @param label stands for the value in help and in the manual; empty for a switch
 * @param parser throws an {@link IllegalArgumentException} that says what to give instead
 * @param choices the only values, if there are few
 * @param repeats whether it may be given several times, which is the same as once with commas
 */
public record OptionType<T>(
    String label, Function<String, T> parser, List<String> choices, boolean repeats) {
  public static final OptionType<Boolean> SWITCH = of("", OptionType::isOn);
  public static final OptionType<Integer> NUMBER = of("N", whole(Integer::valueOf));
  public static final OptionType<Long> ID = of("ID", whole(Long::valueOf));
  public static final OptionType<Duration> TIME = of("TIME", Durations::parse);

  public static <T> OptionType<T> of(String label, Function<String, T> parser) {
    return new OptionType<>(label, parser, List.of(), false);
  }

  public static OptionType<String> name(String label) {
    return of(label, text -> present(text.strip(), text.isBlank()));
  }

  public static OptionType<List<String>> names(String label) {
    return new OptionType<>(label, OptionType::split, List.of(), true);
  }

  /** One of some constants, by its name in any case. */
  public static <T> OptionType<T> oneOf(List<T> constants) {
    List<String> names =
        constants.stream().map(each -> each.toString().toLowerCase(Locale.ROOT)).toList();
    Function<String, T> parser =
        text -> {
          int index = names.indexOf(text.strip().toLowerCase(Locale.ROOT));
          if (index < 0) {
            throw new IllegalArgumentException("give one of " + String.join(", ", names));
          }
          return constants.get(index);
        };
    return new OptionType<>(String.join("|", names), parser, names, false);
  }

  public boolean isSwitch() {
    return label.isEmpty();
  }

  private static List<String> split(String text) {
    List<String> names =
        Arrays.stream(text.split(",", -1))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList();
    return present(names, names.isEmpty());
  }

  private static <T> T present(T value, boolean empty) {
    if (empty) {
      throw new IllegalArgumentException("give a name, or leave the option out");
    }
    return value;
  }

  private static boolean isOn(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new IllegalArgumentException("give true or false");
    };
  }

  private static <T> Function<String, T> whole(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text.strip());
      } catch (NumberFormatException e) {
        throw new IllegalArgumentException("give a whole number", e);
      }
    };
  }
}
