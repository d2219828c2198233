package io.icewake.source.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The footer of a Parquet file. */
record ParquetFooter(FileMetaData footer, Optional<List<FileColumn>> columns) implements Outline {
  static final int TAIL_BYTES = 64 << 10;
  private static final Set<CompressionCodec> COMMON_CODECS =
      EnumSet.of(
          CompressionCodec.UNCOMPRESSED,
          CompressionCodec.ZSTD,
          CompressionCodec.SNAPPY,
          CompressionCodec.GZIP);
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
  private static final int TRAILER_BYTES = Integer.BYTES + MAGIC.length;

  /** Fails unless the file ends in a footer, at the very length that it is said to have. */
  static ParquetFooter read(InputFile file) throws IOException {
    try (SeekableInputStream in = file.newStream()) {
      long length = file.getLength();
      byte[] tail = tail(in, length, (int) Math.min(length, TAIL_BYTES));
      if (in.read() >= 0
          || tail.length < TRAILER_BYTES
          || !Arrays.equals(
              tail, tail.length - MAGIC.length, tail.length, MAGIC, 0, MAGIC.length)) {
        throw ReadFailure.damaged(file.location(), "it does not end in a Parquet footer");
      }
      int size =
          ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(tail.length - TRAILER_BYTES);
      if (size <= 0 || size > length - TRAILER_BYTES) {
        throw ReadFailure.damaged(file.location(), "its footer has no possible length");
      }
      if (size > tail.length - TRAILER_BYTES) {
        tail = tail(in, length, size + TRAILER_BYTES);
      }
      FileMetaData footer =
          Util.readFileMetaData(
              new ByteArrayInputStream(tail, tail.length - TRAILER_BYTES - size, size));
      return new ParquetFooter(footer, Optional.of(ParquetColumns.of(footer)));
    }
  }

  @Override
  public long rowCount() {
    return footer.getRow_groups().stream().mapToLong(RowGroup::getNum_rows).sum();
  }

  @Override
  public Optional<ValueRange> range(NestedField field, Optional<FileColumn> column) {
    return column
        .filter(found -> found.leaf() >= 0 && found.holdsPlainly(field.type()))
        .flatMap(
            found ->
                footer.getRow_groups().stream()
                    .map(group -> range(field, group.getColumns().get(found.leaf()).getMeta_data()))
                    .reduce(ValueRange::union));
  }

  Stream<ColumnChunk> chunks() {
    return footer.getRow_groups().stream().flatMap(group -> group.getColumns().stream());
  }

  /** Whether our own copy of Parquet can decompress it with what Flink and Iceberg bring. */
  boolean hasCommonCodecs() {
    return chunks()
        .allMatch(
            chunk ->
                chunk.isSetMeta_data() && COMMON_CODECS.contains(chunk.getMeta_data().getCodec()));
  }

  private static ValueRange range(NestedField field, ColumnMetaData chunk) {
    Statistics statistics = Objects.requireNonNullElseGet(chunk.getStatistics(), Statistics::new);
    boolean decimal = field.type().typeId() == Type.TypeID.DECIMAL;
    boolean reversed = decimal && chunk.getType().name().startsWith("INT");
    return ValueRange.of(
        field,
        bound(statistics.getMin_value(), reversed),
        bound(statistics.getMax_value(), reversed),
        statistics.isSetNull_count() ? statistics.getNull_count() : null,
        chunk.getNum_values());
  }

  /** Parquet's bounds are in Iceberg's form, but for decimals that are stored as integers. */
  private static @Nullable ByteBuffer bound(byte @Nullable [] stored, boolean reversed) {
    if (stored == null) {
      return null;
    }
    byte[] bytes = stored.clone();
    if (reversed) {
      ArrayUtils.reverse(bytes);
    }
    return ByteBuffer.wrap(bytes);
  }

  private static byte[] tail(SeekableInputStream in, long length, int bytes) throws IOException {
    byte[] tail = new byte[bytes];
    in.seek(length - bytes);
    IOUtil.readFully(in, tail, 0, bytes);
    return tail;
  }
}
