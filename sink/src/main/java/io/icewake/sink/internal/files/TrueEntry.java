package io.icewake.sink.internal.files;

import io.icewake.source.internal.file.StoredFile;
import io.icewake.source.internal.file.ValueRange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What a manifest may record of a copy: the source's entry, less all that the file contradicts. */
final class TrueEntry {
  /** Parquet's first row group follows its four magic bytes, and ORC's first stripe its three. */
  private static final int FIRST_OFFSET = 4;

  private TrueEntry() {}

  static Metrics metrics(StoredFile file, Map<Integer, NestedField> columns) {
    ContentFile<?> entry = file.entry();
    Set<Integer> wrong =
        Stream.of(entry.lowerBounds(), entry.upperBounds(), entry.nullValueCounts())
            .filter(Objects::nonNull)
            .flatMap(statistics -> statistics.keySet().stream())
            .distinct()
            .map(columns::get)
            .filter(
                field ->
                    field != null && ValueRange.isKnowable(field) && file.contradictsEntry(field))
            .map(NestedField::fieldId)
            .collect(Collectors.toSet());
    boolean counted = entry.recordCount() == file.rowCount();
    return new Metrics(
        file.rowCount(),
        entry.columnSizes(),
        counted ? without(entry.valueCounts(), wrong) : null,
        without(entry.nullValueCounts(), wrong),
        entry.nanValueCounts(),
        without(entry.lowerBounds(), wrong),
        without(entry.upperBounds(), wrong));
  }

  /** A scan reads from the first offset on, so they are of use only if they tile the file. */
  static @Nullable List<Long> splitOffsets(StoredFile file) {
    List<Long> offsets = file.entry().splitOffsets();
    boolean tile =
        offsets != null
            && !offsets.isEmpty()
            && offsets.get(0) >= 0
            && offsets.get(0) <= FIRST_OFFSET
            && offsets.get(offsets.size() - 1) < file.length()
            && offsets.equals(offsets.stream().distinct().sorted().toList());
    return tile ? offsets : null;
  }

  private static <T> @Nullable Map<Integer, T> without(
      @Nullable Map<Integer, T> statistics, Set<Integer> ids) {
    if (statistics == null || ids.isEmpty()) {
      return statistics;
    }
    Map<Integer, T> rest = new HashMap<>(statistics);
    rest.keySet().removeAll(ids);
    return rest;
  }
}
