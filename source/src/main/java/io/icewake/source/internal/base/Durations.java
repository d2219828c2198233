package io.icewake.source.internal.base;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people type and read them. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("\\s*(\\d*\\.?\\d+)\\s*([a-z]+)\\s*");
  private static final BigDecimal MAX_MILLIS =
      BigDecimal.valueOf(Duration.ofDays(36_500).toMillis());

  private Durations() {}

  /** Reads {@code 200ms}, {@code 1.5s}, {@code 2 minutes}, {@code 1h30m} or {@code PT10S}. */
  public static Duration parse(String typed) {
    String text = typed.strip().toLowerCase(Locale.ROOT).replaceFirst("^pt", "");
    if (text.equals("0")) {
      return Duration.ZERO;
    }
    BigDecimal millis = BigDecimal.ZERO;
    Matcher part = PART.matcher(text);
    do {
      if (!part.lookingAt()) {
        throw notADuration(typed);
      }
      BigDecimal unit = BigDecimal.valueOf(unit(part.group(2), typed).toMillis());
      millis = millis.add(new BigDecimal(part.group(1)).multiply(unit));
    } while (part.region(part.end(), text.length()).regionStart() < text.length());
    if (millis.compareTo(MAX_MILLIS) > 0) {
      throw new IllegalArgumentException("'" + typed + "' is over a hundred years");
    }
    return Duration.ofMillis(millis.longValue());
  }

  /** Writes two or three digits' worth: {@code 250ms}, {@code 1.5s}, {@code 3h 20m}. */
  public static String format(Duration time) {
    if (time.toSeconds() < 1) {
      return time.toMillis() + "ms";
    } else if (time.toMinutes() < 1) {
      int tenths = time.toMillisPart() / 100;
      return time.toSeconds() + (tenths == 0 ? "" : "." + tenths) + "s";
    } else if (time.toHours() < 1) {
      return time.toMinutes() + "m" + rest(time.toSecondsPart(), "s");
    } else if (time.toDays() < 1) {
      return time.toHours() + "h" + rest(time.toMinutesPart(), "m");
    }
    return time.toDays() + "d" + rest(time.toHoursPart(), "h");
  }

  private static String rest(int count, String unit) {
    return count == 0 ? "" : " " + count + unit;
  }

  private static Duration unit(String name, String typed) {
    return switch (name) {
      case "ms", "msec", "milli", "millis", "millisecond", "milliseconds" -> Duration.ofMillis(1);
      case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(1);
      case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(1);
      case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(1);
      case "d", "day", "days" -> Duration.ofDays(1);
      default -> throw notADuration(typed);
    };
  }

  private static IllegalArgumentException notADuration(String typed) {
    return new IllegalArgumentException(
        "'"
            + typed
            + "' is not a length of time; give a number and a unit, such as 200ms, 10s or 1h30m");
  }
}
