package io.icewake.serializers.internal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** A file's statistics by field id. A map that is null stays apart from one that is empty. */
record ColumnStats(
    @Nullable Map<Integer, Long> columnSizes,
    @Nullable Map<Integer, Long> valueCounts,
    @Nullable Map<Integer, Long> nullValueCounts,
    @Nullable Map<Integer, ByteBuffer> lowerBounds,
    @Nullable Map<Integer, ByteBuffer> upperBounds,
    @Nullable Map<Integer, Long> nanValueCounts,
    @Nullable Map<Integer, Integer> avgValueSizes) {

  static final ColumnStats NONE = new ColumnStats(null, null, null, null, null, null, null);

  /** Iceberg truncates most bounds to 16 characters, but never the paths in position deletes. */
  private static final int LONG_BOUND = 32;

  private static final int NO_MAP = 0;
  private static final int SAME_KEYS = 1;
  private static final int NEW_KEYS = 2;

  static void write(TaskOutput out, ContentFile<?> file) {
    List<Long> keys = new ArrayList<>();
    writeMap(out, keys, file.columnSizes(), out::writeLong);
    writeMap(out, keys, file.valueCounts(), out::writeLong);
    writeMap(out, keys, file.nullValueCounts(), out::writeLong);
    writeMap(out, keys, file.lowerBounds(), bound -> writeBound(out, bound));
    writeMap(out, keys, file.upperBounds(), bound -> writeBound(out, bound));
    writeMap(out, keys, file.nanValueCounts(), out::writeLong);
    writeMap(out, keys, Line.avgValueSizes(file), out::writeInt);
  }

  static ColumnStats read(TaskInput in) {
    List<Long> keys = new ArrayList<>();
    return new ColumnStats(
        readMap(in, keys, in::readLong),
        readMap(in, keys, in::readLong),
        readMap(in, keys, in::readLong),
        readMap(in, keys, () -> readBound(in)),
        readMap(in, keys, () -> readBound(in)),
        readMap(in, keys, in::readLong),
        readMap(in, keys, in::readInt));
  }

  /** The statistics of the given columns, or of all for null. */
  ColumnStats select(@Nullable Set<Integer> ids) {
    return ids == null
        ? this
        : new ColumnStats(
            select(columnSizes, ids),
            select(valueCounts, ids),
            select(nullValueCounts, ids),
            select(lowerBounds, ids),
            select(upperBounds, ids),
            select(nanValueCounts, ids),
            select(avgValueSizes, ids));
  }

  private static <V> @Nullable Map<Integer, V> select(
      @Nullable Map<Integer, V> map, Set<Integer> ids) {
    if (map == null) {
      return null;
    }
    Map<Integer, V> selected = new LinkedHashMap<>(map);
    selected.keySet().retainAll(ids);
    return Collections.unmodifiableMap(selected);
  }

  /** A key is twice the field id, plus one for a null value. Most maps have the last one's keys. */
  private static <V> void writeMap(
      TaskOutput out, List<Long> lastKeys, @Nullable Map<Integer, V> map, Consumer<V> writer) {
    if (map == null) {
      out.writeInt(NO_MAP);
      return;
    }
    List<Long> keys = new ArrayList<>(map.size());
    List<V> values = new ArrayList<>(map.size());
    map.forEach(
        (id, value) -> {
          keys.add(Integer.toUnsignedLong(id) << 1 | (value == null ? 1 : 0));
          if (value != null) {
            values.add(value);
          }
        });
    if (keys.equals(lastKeys)) {
      out.writeInt(SAME_KEYS);
    } else {
      out.writeInt(NEW_KEYS);
      out.writeList(keys, out::writeLong);
      lastKeys.clear();
      lastKeys.addAll(keys);
    }
    values.forEach(writer);
  }

  private static <V> @Nullable Map<Integer, V> readMap(
      TaskInput in, List<Long> lastKeys, Supplier<V> reader) {
    int kind = in.readInt();
    if (kind == NO_MAP) {
      return null;
    }
    if (kind == NEW_KEYS) {
      lastKeys.clear();
      lastKeys.addAll(in.readList(in::readLong));
    }
    Map<Integer, V> map = new LinkedHashMap<>(lastKeys.size() * 4 / 3 + 1);
    for (long key : lastKeys) {
      map.put((int) (key >>> 1), (key & 1) == 0 ? reader.get() : null);
    }
    return Collections.unmodifiableMap(map);
  }

  private static void writeBound(TaskOutput out, ByteBuffer bound) {
    byte[] bytes = ByteBuffers.toByteArray(bound);
    out.writeInt(Math.min(bytes.length, LONG_BOUND));
    if (bytes.length < LONG_BOUND) {
      out.raw().writeBytes(bytes);
    } else {
      out.writePathBytes(bytes);
    }
  }

  private static ByteBuffer readBound(TaskInput in) {
    int length = in.readInt();
    return ByteBuffer.wrap(length < LONG_BOUND ? in.raw().readBytes(length) : in.readPathBytes());
  }
}
