package io.icewake.sink.internal.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Phrase;
import java.io.Serializable;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * One item of {@code --columns}, by the source's field id.
 *
 * @param alias null if it follows the source's name
 */
public record Pick(int sourceId, @Nullable Mask mask, @Nullable String alias)
    implements Serializable {
  /** The {@code *}. */
  static final Pick ALL = new Pick(-1, null, null);

  static Pick decode(String text) {
    if (text.equals("*")) {
      return ALL;
    }
    String[] parts = (text + "::").split(":", -1);
    return new Pick(
        Integer.parseInt(parts[0]),
        parts[1].isEmpty() ? null : Mask.named(parts[1]).orElseThrow(),
        parts[2].isEmpty() ? null : URLDecoder.decode(parts[2], UTF_8));
  }

  String encode() {
    return equals(ALL)
        ? "*"
        : StringUtils.stripEnd(
            sourceId
                + ":"
                + Objects.toString(mask, "")
                + ":"
                + URLEncoder.encode(Objects.toString(alias, ""), UTF_8),
            ":");
  }

  /** Whether it makes a top-level column of its own, wherever its field lies in the source. */
  boolean isDerived() {
    return mask != null || alias != null;
  }

  public boolean isHashed() {
    return mask != null && mask.hashes();
  }

  /** Its column's id in a {@linkplain Selection#project projection}. A hash has a negative one. */
  int columnId() {
    return isHashed() ? -2 * sourceId - (mask == Mask.SHA256 ? 1 : 2) : sourceId;
  }

  /** Its column, if it is derived and the source has the field. */
  Optional<NestedField> column(Schema source) {
    NestedField field = source.findField(sourceId);
    if (field == null || !isDerived()) {
      return Optional.empty();
    }
    if (isHashed() && !Hasher.takes(field.type())) {
      throw ColumnList.refusal(
          mask + "(" + source.findColumnName(sourceId) + ")",
          Phrase.of(
              "a %s cannot be hashed. Nullify it, leave it out, or hash a field of a struct",
              field.type().typeId().name().toLowerCase(Locale.ROOT)));
    }
    NestedField.Builder column =
        mask == null
            ? NestedField.from(field)
            : NestedField.builder()
                .ofType(isHashed() ? Types.StringType.get() : bare(field.type()));
    return Optional.of(
        column
            .withId(columnId())
            .withName(requireNonNullElse(alias, field.name()))
            .isOptional(
                mask == Mask.NULLIFY
                    || field.isOptional()
                    || TypeUtil.ancestorFields(source, sourceId).stream()
                        .anyMatch(NestedField::isOptional))
            .build());
  }

  /** Without the defaults and comments of its fields. */
  private static Type bare(Type type) {
    return type instanceof Type.NestedType nested
        ? Columns.withFields(
            nested,
            nested.fields().stream()
                .map(
                    field ->
                        NestedField.builder()
                            .withId(field.fieldId())
                            .withName(field.name())
                            .isOptional(field.isOptional())
                            .ofType(bare(field.type()))
                            .build())
                .toList())
        : type;
  }
}
