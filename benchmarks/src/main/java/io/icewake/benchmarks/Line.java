package io.icewake.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.DoubleFunction;

/** A row of the report, in Markdown. A figure of NaN comes from a trial that failed. */
record Line(String work, String icewake, String peer, String result, String target) {
  static final String HEADER =
      "| Work | Icewake | Compared with | Result | Target |\n|---|---|---|---|---|";

  /** A target of zero means that there is none. */
  static Line faster(String work, double ours, String peer, double theirs, double target) {
    return better(work, time(ours), peer + ": " + time(theirs), theirs / ours, target);
  }

  static Line smaller(String work, double ours, String peer, double theirs, double target) {
    return better(work, bytes(ours), peer + ": " + bytes(theirs), theirs / ours, target);
  }

  static Line growth(String work, double large, String peer, double small, double limit) {
    return new Line(
        work,
        time(large),
        peer + ": " + time(small),
        times(large / small) + " the time",
        atMost(large / small, limit));
  }

  /** The same for what is no time. */
  static Line grows(
      String work,
      double large,
      String peer,
      double small,
      DoubleFunction<String> unit,
      double limit) {
    return new Line(
        work,
        unit.apply(large),
        peer + ": " + unit.apply(small),
        times(large / small),
        atMost(large / small, limit));
  }

  static String count(double count) {
    return round(count, "");
  }

  static String verdict(String target, boolean met) {
    return target + (met ? ": met" : ": **missed**");
  }

  static String time(double seconds) {
    if (seconds < 1e-3) {
      return round(seconds * 1e6, " µs");
    }
    return seconds < 1 ? round(seconds * 1e3, " ms") : round(seconds, " s");
  }

  static String bytes(double count) {
    return count < 1e6 ? round(count / 1e3, " KB") : round(count / 1e6, " MB");
  }

  @Override
  public String toString() {
    return "| " + String.join(" | ", work, icewake, peer, result, target) + " |";
  }

  private static Line better(String work, String ours, String peer, double ratio, double target) {
    return new Line(
        work, ours, peer, times(ratio), target == 0 ? "" : verdict(times(target), ratio >= target));
  }

  private static String atMost(double ratio, double limit) {
    return limit == 0 ? "" : verdict("at most " + times(limit), ratio <= limit);
  }

  private static String times(double ratio) {
    return round(ratio, "x");
  }

  private static String round(double value, String unit) {
    return Double.isFinite(value)
        ? new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString() + unit
        : "failed";
  }
}
