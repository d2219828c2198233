package io.icewake.sink.internal.layout;

import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;

import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.Specs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A partitioning that a target should have. */
record PartitionFields(List<Field> fields) {
  private static final Pattern COMMA_BETWEEN_FIELDS = Pattern.compile(",(?![^()]*\\))");
  private static final Pattern CALL = Pattern.compile("(\\w+)\\s*(?:\\[(\\d+)])?\\s*\\((.*)\\)");
  private static final Set<String> NONE = Set.of("", "none", "unpartitioned");

  /** Iceberg names the field if the name is null. */
  record Field(int sourceId, String transform, @Nullable String name) {
    boolean matches(PartitionField other) {
      return sourceId == other.sourceId() && transform.equals(other.transform().toString());
    }
  }

  /** The spec's fields that can be computed, on the columns that have a counterpart. */
  static PartitionFields of(PartitionSpec spec, Map<Integer, Integer> counterparts) {
    return new PartitionFields(
        spec.fields().stream()
            .filter(
                field ->
                    !field.transform().isVoid()
                        && Specs.isKnown(field)
                        && counterparts.containsKey(field.sourceId()))
            .map(
                field ->
                    new Field(
                        Objects.requireNonNull(counterparts.get(field.sourceId())),
                        field.transform().toString(),
                        field.name()))
            .toList());
  }

  /** Reads text such as {@code region, days(ts), bucket(16, id)}. */
  static PartitionFields parse(String text, Schema schema) {
    if (NONE.contains(text.strip().toLowerCase(Locale.ROOT))
        && !schema.idToName().containsValue(text.strip())) {
      return new PartitionFields(List.of());
    }
    return new PartitionFields(
        COMMA_BETWEEN_FIELDS
            .splitAsStream(text)
            .map(String::strip)
            .filter(field -> !field.isEmpty())
            .map(field -> parseField(field, schema))
            .distinct()
            .toList());
  }

  /** For columns that may have other names than the spec's had. */
  PartitionFields unnamed() {
    return new PartitionFields(
        fields.stream().map(field -> new Field(field.sourceId, field.transform, null)).toList());
  }

  void applyTo(StagedOperations target) {
    List<PartitionField> present =
        target.current().spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .toList();
    List<PartitionField> stale =
        present.stream()
            .filter(old -> fields.stream().noneMatch(field -> field.matches(old)))
            .toList();
    List<Field> missing =
        fields.stream().filter(field -> present.stream().noneMatch(field::matches)).toList();
    if (stale.isEmpty() && missing.isEmpty()) {
      return;
    }
    UpdatePartitionSpec update = target.table().updateSpec();
    stale.forEach(field -> update.removeField(field.name()));
    for (Field field : missing) {
      String column = target.current().schema().findColumnName(field.sourceId());
      update.addField(
          field.name(), Expressions.transform(column, Transforms.fromString(field.transform())));
    }
    update.commit();
  }

  private static Field parseField(String text, Schema schema) {
    Matcher call = CALL.matcher(text);
    if (!call.matches()) {
      return field(text, "identity", schema);
    }
    String function = call.group(1).toLowerCase(Locale.ROOT).replaceFirst("s$", "");
    List<String> arguments =
        new ArrayList<>(
            Pattern.compile(",").splitAsStream(call.group(3)).map(String::strip).toList());
    Optional<String> width =
        Optional.ofNullable(call.group(2))
            .or(() -> arguments.stream().filter(argument -> argument.matches("\\d+")).findFirst());
    width.ifPresent(arguments::remove);
    boolean valid =
        switch (function) {
          case "bucket", "truncate" ->
              width.filter(digits -> digits.matches("[1-9]\\d{0,8}")).isPresent();
          case "identity", "year", "month", "day", "hour" -> width.isEmpty();
          default -> false;
        };
    if (!valid || arguments.size() != 1) {
      throw new Refusal(
          "Cannot partition by '%s': write a column, year(c), month(c), day(c), hour(c), bucket(N, c) or truncate(N, c)",
          text);
    }
    return field(
        arguments.get(0), function + width.map(digits -> "[" + digits + "]").orElse(""), schema);
  }

  private static Field field(String columnName, String transform, Schema schema) {
    NestedField column =
        Columns.find(schema, columnName, Phrase.of(". %s takes the target's", PARTITION_BY));
    if (!column.type().isPrimitiveType()
        || !Transforms.fromString(transform).canTransform(column.type())) {
      throw new Refusal(
          "Cannot partition by %s of %s, which is of type %s. Choose another column or transform",
          transform, column.name(), column.type());
    }
    return new Field(column.fieldId(), transform, null);
  }
}
