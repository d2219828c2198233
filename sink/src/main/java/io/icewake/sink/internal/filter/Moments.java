package io.icewake.sink.internal.filter;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.TimestampNanoType;
import org.apache.iceberg.types.Types.TimestampType;

/** Reads dates and times. No zone means UTC, so that a filter is the same on every machine. */
final class Moments {
  private static final Pattern DATE_TIME_ZONE =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:(?:[Tt]| +)([\\d:.]+) *(\\S+)?)?");
  private static final BigDecimal SECONDS_A_DAY = BigDecimal.valueOf(86_400);

  private Moments() {}

  /** The count of days, microseconds or nanoseconds that the type stores, with any fraction. */
  static BigDecimal units(String text, Type type) {
    return switch (type.typeId()) {
      case TIME -> BigDecimal.valueOf(LocalTime.parse(text.strip()).toNanoOfDay(), 3);
      case DATE -> seconds(text, type).divide(SECONDS_A_DAY, MathContext.DECIMAL128);
      case TIMESTAMP -> seconds(text, type).movePointRight(6);
      default -> seconds(text, type).movePointRight(9);
    };
  }

  static boolean hasZone(Type type) {
    return type.equals(TimestampType.withZone()) || type.equals(TimestampNanoType.withZone());
  }

  private static BigDecimal seconds(String text, Type type) {
    Matcher parts = DATE_TIME_ZONE.matcher(text.strip());
    if (!parts.matches()) {
      throw new DateTimeException("Not a date or a timestamp");
    }
    LocalTime time = parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2));
    ZoneId zone = parts.group(3) == null ? ZoneOffset.UTC : zone(parts.group(3));
    if (!hasZone(type) && !zone.normalized().equals(ZoneOffset.UTC)) {
      throw new DateTimeException("The column has no zone to convert to");
    }
    Instant instant = LocalDate.parse(parts.group(1)).atTime(time).atZone(zone).toInstant();
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano(), 9));
  }

  private static ZoneId zone(String name) {
    return name.matches("(?i)z|utc") ? ZoneOffset.UTC : ZoneId.of(name);
  }
}
