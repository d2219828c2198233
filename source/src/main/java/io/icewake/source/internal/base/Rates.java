package io.icewake.source.internal.base;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Bytes, and bytes a second, as people type them. */
public final class Rates {
  private static final Pattern RATE =
      Pattern.compile(
          "(\\d*\\.?\\d+)\\s*([a-z]*)\\s*(?:/\\s*s(?:ec(?:ond)?)?)?", Pattern.CASE_INSENSITIVE);
  private static final Pattern UNIT = Pattern.compile("(?i)([kmgt]?)(i?)(|b|bytes?|bits?)(ps)?");

  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d*\\.?\\d+)\\s*(?:([kmgt])(i?)(?:b|bytes?)?|b|bytes?)");

  private Rates() {}

  /**
   * Reads {@code 50GB}, {@code 50g}, {@code 1.5 TiB}, or {@code 0}. A GB is 1,000,000,000 bytes.
   */
  @CanIgnoreReturnValue
  public static long parseSize(String typed) {
    Matcher size = SIZE.matcher(typed.strip());
    if (typed.strip().equals("0")) {
      return 0;
    } else if (!size.matches()) {
      throw new IllegalArgumentException("give a number and a unit, such as 50GB, or 0");
    }
    return (long)
        bytes(
            size.group(1),
            Objects.requireNonNullElse(size.group(2), ""),
            Objects.requireNonNullElse(size.group(3), ""));
  }

  /**
   * Reads {@code 50MB/s}, {@code 50M}, {@code 1.5 GiB/s} or {@code 400Mbit/s}. A MB is 1,000,000
   * bytes.
   */
  public static long parse(String typed) {
    Matcher rate = RATE.matcher(typed.strip());
    Matcher unit = UNIT.matcher(rate.matches() ? rate.group(2) : "");
    if (!rate.matches() || rate.group(2).isEmpty() || !unit.matches()) {
      throw new IllegalArgumentException("give a number and a unit, such as 50MB/s or 400Mbit/s");
    }
    // Mb and Mbps are bits to some and bytes to others. Who types no capital means none.
    if (unit.group(3).equals("b") && (unit.group(4) != null || unit.group(1).matches("[KMGT]"))) {
      throw new IllegalArgumentException("write MB/s for bytes, or Mbit/s for bits");
    }
    double bytes =
        bytes(rate.group(1), unit.group(1), unit.group(2))
            / (unit.group(3).matches("(?i)bits?") ? Byte.SIZE : 1);
    return (long) bytes;
  }

  private static double bytes(String number, String prefix, String binary) {
    int power = prefix.isEmpty() ? 0 : "kmgt".indexOf(prefix.toLowerCase(Locale.ROOT)) + 1;
    return Double.parseDouble(number) * Math.pow(binary.isEmpty() ? 1000 : 1024, power);
  }
}
