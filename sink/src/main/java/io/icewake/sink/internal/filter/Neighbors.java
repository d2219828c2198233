package io.icewake.sink.internal.filter;

import io.icewake.sink.internal.filter.Constant.Form;
import io.icewake.source.internal.base.Refusal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.FixedType;
import org.jspecify.annotations.Nullable;

/**
 * Where a constant lies among the values of a column's type. Rounding it would change the filter:
 * no price with two decimals equals 1.005, and those below it end at 1.00.
 *
 * @param floor the greatest value that is not above the constant, if there is one
 * @param ceiling the least value that is not below it, if there is one
 * @param equal the values that equal it: none, one, or both floating-point zeros
 */
record Neighbors(@Nullable Object floor, @Nullable Object ceiling, List<Object> equal) {
  private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);
  private static final BigDecimal MIN_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final int MAX_EXPONENT = 1000;

  static Neighbors of(Constant constant, FilterColumn column) {
    Type type = column.type();
    try {
      // Ranges are those of the widest promotion, so that a filter outlives a widened column.
      return switch (type.typeId()) {
        case BOOLEAN -> exactly(truth(constant));
        case INTEGER, LONG -> whole(number(constant), BigDecimal::longValueExact);
        case FLOAT, DOUBLE -> floating(number(constant).doubleValue());
        case DECIMAL -> decimal(number(constant), ((DecimalType) type).scale());
        case DATE, TIME, TIMESTAMP ->
            whole(Moments.units(text(constant), type), BigDecimal::longValueExact);
        case TIMESTAMP_NANO ->
            whole(Moments.units(text(constant), type), n -> Expressions.nanos(n.longValueExact()));
        case STRING -> exactly(text(constant));
        case UUID -> exactly(UUID.fromString(text(constant)));
        case BINARY, FIXED -> exactly(bytes(constant, type));
        default -> throw new IllegalArgumentException();
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new Refusal(
          "Cannot compare %s, of type %s, with %s: write %s",
          column.name(), type, constant, example(type));
    }
  }

  private static Neighbors exactly(Object value) {
    return new Neighbors(value, value, List.of(value));
  }

  /** SQL has one zero. Iceberg has two, and sorts the negative one first. */
  private static Neighbors floating(double value) {
    return value == 0 ? new Neighbors(0.0, -0.0, List.of(0.0, -0.0)) : exactly(value);
  }

  private static Neighbors whole(BigDecimal value, Function<BigDecimal, Object> literal) {
    return between(value, MIN_LONG, MAX_LONG, literal);
  }

  private static Neighbors decimal(BigDecimal value, int scale) {
    BigDecimal max = new BigDecimal("9".repeat(38)).movePointLeft(scale);
    return between(value, max.negate(), max, decimal -> decimal);
  }

  private static Neighbors between(
      BigDecimal value, BigDecimal min, BigDecimal max, Function<BigDecimal, Object> literal) {
    BigDecimal floor = value.setScale(max.scale(), RoundingMode.FLOOR).min(max);
    BigDecimal ceiling = value.setScale(max.scale(), RoundingMode.CEILING).max(min);
    return floor.compareTo(ceiling) == 0
        ? exactly(literal.apply(floor))
        : new Neighbors(
            floor.compareTo(min) < 0 ? null : literal.apply(floor),
            ceiling.compareTo(max) > 0 ? null : literal.apply(ceiling),
            List.of());
  }

  private static boolean truth(Constant constant) {
    return switch (constant.text().toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static BigDecimal number(Constant constant) {
    BigDecimal number = new BigDecimal(constant.text().strip());
    require(constant.form() != Form.HEX && Math.abs((long) number.scale()) <= MAX_EXPONENT);
    return number;
  }

  private static String text(Constant constant) {
    require(constant.form() == Form.QUOTED);
    return constant.text();
  }

  private static ByteBuffer bytes(Constant constant, Type type) {
    require(constant.form() == Form.HEX);
    byte[] bytes = HexFormat.of().parseHex(constant.text());
    require(!(type instanceof FixedType fixed) || fixed.length() == bytes.length);
    return ByteBuffer.wrap(bytes);
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException();
    }
  }

  private static String example(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> "TRUE or FALSE";
      case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> "a number, such as 42 or -1.5";
      case DATE -> "a date, such as '2026-01-31'";
      case TIME -> "a time, such as '13:45:00'";
      case TIMESTAMP, TIMESTAMP_NANO ->
          Moments.hasZone(type)
              ? "a timestamp, such as '2026-01-31 13:45:00+01:00'"
              : "a timestamp without a zone, such as '2026-01-31 13:45:00'";
      case STRING -> "text in 'single quotes'";
      case UUID -> "a UUID in 'single quotes'";
      case BINARY, FIXED -> "its bytes in hexadecimal, such as X'00ff'";
      default -> "IS NULL or IS NOT NULL";
    };
  }
}
