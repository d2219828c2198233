package io.icewake.source.internal.read;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.keys.KeyTable;
import io.icewake.source.internal.keys.KeyTable.Span;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;

/**
 * The keys of the equality delete files that share a partition and key columns, in one table.
 *
 * <p>Each file is decoded once and owns a span of entries. A data file selects the spans of the
 * deletes that apply to it, so one search answers for any number of files. A map from key to
 * highest sequence number could not serve both ends of a window, or the two sides of a rollback.
 */
final class EqualityIndex {
  private static final int SPAN_BYTES = 400;

  private final Schema keySchema;
  private final long maxBytes;
  private final Map<DeleteId, Span> spans = new HashMap<>();
  private KeyTable table = new KeyTable();
  private volatile long allocatedBytes;

  EqualityIndex(Schema keySchema, long maxBytes) {
    this.keySchema = keySchema;
    this.maxBytes = maxBytes;
  }

  long allocatedBytes() {
    return allocatedBytes;
  }

  /** The keys of the given files. */
  synchronized KeyTable.View keys(
      List<DeleteFile> files, Function<List<DeleteFile>, Iterator<TableFile>> opener) {
    try {
      boolean wasEmpty = table.size() == 0;
      // When full, forget the files that this caller does not need: most are long compacted away.
      if (!load(files, opener) && (wasEmpty || !reload(files, opener))) {
        clear();
        throw tooManyKeys(files);
      }
    } finally {
      allocatedBytes = table.allocatedBytes() + (long) spans.size() * SPAN_BYTES;
    }
    return table.view(
        files.stream().map(file -> Objects.requireNonNull(spans.get(DeleteId.of(file)))).toList());
  }

  private boolean reload(
      List<DeleteFile> files, Function<List<DeleteFile>, Iterator<TableFile>> opener) {
    clear();
    return load(files, opener);
  }

  private void clear() {
    spans.clear();
    table = new KeyTable();
  }

  private boolean load(
      List<DeleteFile> files, Function<List<DeleteFile>, Iterator<TableFile>> opener) {
    List<DeleteFile> missing =
        files.stream().filter(file -> !spans.containsKey(DeleteId.of(file))).toList();
    // The recorded counts may be wrong, so they only save growing the table in steps.
    if (DeleteKeys.count(missing) <= (maxBytes - table.usedBytes()) / KeyTable.ENTRY_BYTES) {
      table.reserve((int) DeleteKeys.count(missing));
    }
    Iterator<TableFile> opened = opener.apply(missing);
    for (DeleteFile file : missing) {
      int from = table.size();

      TableFile keys = opened.next();
      if (table.usedBytes() + keys.stored().rowCount() * KeyTable.ENTRY_BYTES > maxBytes) {
        return false;
      }
      keys.keys(
          keySchema,
          key -> {
            if (table.usedBytes() <= maxBytes) {
              table.add(key);
            }
          });
      if (table.usedBytes() > maxBytes) {
        return false;
      }
      spans.put(DeleteId.of(file), new Span(from, table.size()));
    }
    return true;
  }

  private Refusal tooManyKeys(List<DeleteFile> files) {
    return new Refusal(
        "Cannot hold the %,d keys of %,d equality delete files, such as %s, in the %,d MB that"
            + " this heap allows for them. Compact the table, or give the JVM a larger heap.",
        DeleteKeys.count(files), files.size(), files.get(0).location(), maxBytes >> 20);
  }
}
