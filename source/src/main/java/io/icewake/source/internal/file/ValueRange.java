package io.icewake.source.internal.file;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What statistics say of one column in some files. A null bound or count is unknown. */
public record ValueRange(
    Comparator<Object> order,
    @Nullable Object lower,
    @Nullable Object upper,
    @Nullable Long nulls,
    boolean mayHaveValue) {
  /** Parquet orders uuids as unsigned bytes and Iceberg as signed longs, and NaN has no bound. */
  private static final Set<TypeID> UNORDERED =
      Set.of(
          TypeID.UUID,
          TypeID.FLOAT,
          TypeID.DOUBLE,
          TypeID.UNKNOWN,
          TypeID.GEOMETRY,
          TypeID.GEOGRAPHY);

  /** Whether the bounds of a column can rule a value out. */
  public static boolean isKnowable(NestedField field) {
    return field.type().isPrimitiveType() && !UNORDERED.contains(field.type().typeId());
  }

  /** What a manifest records. */
  public static ValueRange of(ContentFile<?> file, NestedField field) {
    return of(
        field,
        statistic(file.lowerBounds(), field),
        statistic(file.upperBounds(), field),
        statistic(file.nullValueCounts(), field),
        statistic(file.valueCounts(), field));
  }

  static ValueRange of(Metrics file, NestedField field) {
    return of(
        field,
        statistic(file.lowerBounds(), field),
        statistic(file.upperBounds(), field),
        statistic(file.nullValueCounts(), field),
        statistic(file.valueCounts(), field));
  }

  static ValueRange of(
      NestedField field,
      @Nullable ByteBuffer lower,
      @Nullable ByteBuffer upper,
      @Nullable Long nulls,
      @Nullable Long values) {
    Long known = nulls != null && nulls >= 0 ? nulls : null;
    return new ValueRange(
        Comparators.forType(field.type().asPrimitiveType()),
        decode(field, lower),
        decode(field, upper),
        known == null && field.isRequired() ? Long.valueOf(0) : known,
        known == null || known == 0 || !known.equals(values));
  }

  /** The range of one value, in Iceberg's internal form. */
  public static ValueRange ofValue(NestedField field, @Nullable Object value) {
    return new ValueRange(
        Comparators.forType(field.type().asPrimitiveType()),
        value,
        value,
        value == null ? 1L : 0L,
        value != null);
  }

  static ValueRange unknown(NestedField field) {
    return of(field, null, null, null, null);
  }

  /** Whether the recorded bounds are values of the column's type, which a cut letter is not. */
  static boolean isSound(ContentFile<?> file, NestedField field) {
    return Stream.of(statistic(file.lowerBounds(), field), statistic(file.upperBounds(), field))
        .allMatch(bound -> bound == null || decode(field, bound) != null);
  }

  /** Whether two files may share a value in every column that both describe. */
  public static boolean overlap(Map<Integer, ValueRange> left, Map<Integer, ValueRange> right) {
    for (Map.Entry<Integer, ValueRange> column : left.entrySet()) {
      ValueRange other = right.get(column.getKey());
      if (other != null && !column.getValue().overlaps(other)) {
        return false;
      }
    }
    return true;
  }

  public boolean mayHaveNull() {
    return nulls == null || nulls > 0;
  }

  /** Whether every row is known to have this value. */
  public boolean isOnly(@Nullable Object value) {
    return value == null
        ? !mayHaveValue
        : !mayHaveNull()
            && Stream.of(lower, upper)
                .allMatch(bound -> bound != null && order.compare(bound, value) == 0);
  }

  public ValueRange union(ValueRange other) {
    Long allNulls = nulls == null || other.nulls == null ? null : nulls + other.nulls;
    if (!mayHaveValue || !other.mayHaveValue) {
      ValueRange values = mayHaveValue ? this : other;
      return new ValueRange(order, values.lower, values.upper, allNulls, values.mayHaveValue);
    }
    return new ValueRange(
        order,
        lower == null || other.lower == null
            ? null
            : isBelow(lower, other.lower) ? lower : other.lower,
        upper == null || other.upper == null
            ? null
            : isBelow(upper, other.upper) ? other.upper : upper,
        allNulls,
        true);
  }

  /** Whether this rules out a value or a null that the other is known to have. */
  boolean excludesPartOf(ValueRange other) {
    return (!mayHaveNull() && other.nulls != null && other.nulls > 0)
        || (!mayHaveValue && other.mayHaveValue && other.nulls != null)
        || isBelow(other.lower, lower)
        || isBelow(upper, other.upper);
  }

  /** Whether this rules out something of which the other knows nothing. */
  boolean claimsMoreThan(ValueRange other) {
    return (other.nulls == null && (!mayHaveNull() || !mayHaveValue))
        || (other.mayHaveValue
            && ((lower != null && other.lower == null) || (upper != null && other.upper == null)));
  }

  private boolean overlaps(ValueRange other) {
    return (mayHaveNull() && other.mayHaveNull())
        || (mayHaveValue
            && other.mayHaveValue
            && !isBelow(upper, other.lower)
            && !isBelow(other.upper, lower));
  }

  private boolean isBelow(@Nullable Object one, @Nullable Object other) {
    return one != null && other != null && order.compare(one, other) < 0;
  }

  private static @Nullable Object decode(NestedField field, @Nullable ByteBuffer bound) {
    try {
      return Conversions.fromByteBuffer(field.type(), bound);
    } catch (RuntimeException malformed) {
      return null;
    }
  }

  private static <T> @Nullable T statistic(
      @Nullable Map<Integer, T> statistics, NestedField field) {
    return statistics == null ? null : statistics.get(field.fieldId());
  }
}
