package io.icewake.sink.internal.mirror;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.source.internal.base.NoRoom;
import io.icewake.source.internal.file.ReadFailure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;

/**
 * A record of a manifest or of a list, by field id. Plain Avro keeps the writer's schema and
 * header, and with them the sequence numbers and row ids that entries inherit.
 */
final class AvroRecord {
  private final GenericRecord record;
  private final IdentityHashMap<Schema, Map<Integer, Schema.Field>> fields;

  private AvroRecord(
      GenericRecord record, IdentityHashMap<Schema, Map<Integer, Schema.Field>> fields) {
    this.record = record;
    this.fields = fields;
  }

  static void forEach(InputFile file, Consumer<AvroRecord> action) {
    try (DataFileStream<GenericRecord> in = open(file)) {
      forEach(in, action);
    } catch (IOException | RuntimeException e) {
      throw failure(file, e);
    }
  }

  /** The same file with each record edited. Any process makes the same bytes of it. */
  static byte[] edit(InputFile file, Consumer<AvroRecord> edit) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileStream<GenericRecord> in = open(file);
        DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      in.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .sorted()
          .forEach(key -> out.setMeta(key, in.getMeta(key)));
      out.setCodec(CodecFactory.deflateCodec(Deflater.DEFAULT_COMPRESSION))
          .create(in.getSchema(), bytes, HexFormat.of().parseHex(OwnNames.hash(file.location())));
      forEach(
          in,
          each -> {
            edit.accept(each);
            try {
              out.append(each.record);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (IOException | RuntimeException e) {
      throw failure(file, e);
    }
    return bytes.toByteArray();
  }

  /** Null also if the writer's schema lacks the field. */
  @Nullable Object get(int id) {
    Schema.Field field = field(id);
    return field == null ? null : record.get(field.pos());
  }

  String text(int id) {
    return required(id).toString();
  }

  long number(int id, long absent) {
    return get(id) instanceof Number number ? number.longValue() : absent;
  }

  AvroRecord nested(int id) {
    return new AvroRecord((GenericRecord) required(id), fields);
  }

  /** The entries of a map with numbers for keys, which Iceberg writes as a list. */
  @SuppressWarnings("unchecked") // The table spec gives the type.
  List<GenericRecord> entries(int id) {
    return get(id) instanceof List<?> list ? (List<GenericRecord>) list : List.of();
  }

  void set(int id, Object value) {
    record.put(requireNonNull(field(id)).pos(), value);
  }

  /** Of a list or a map. */
  void clear(int id) {
    Schema.Field field = field(id);
    if (field != null) {
      record.put(field.pos(), field.schema().isNullable() ? null : List.of());
    }
  }

  private Object required(int id) {
    return Optional.ofNullable(get(id))
        .orElseThrow(
            () -> new IllegalStateException("a record lacks field " + id + " of the table spec"));
  }

  private Schema.@Nullable Field field(int id) {
    return fields
        .computeIfAbsent(
            record.getSchema(),
            schema ->
                schema.getFields().stream()
                    .filter(each -> each.getObjectProp("field-id") != null)
                    .collect(
                        toMap(
                            each -> Integer.valueOf(each.getObjectProp("field-id").toString()),
                            each -> each,
                            (first, second) -> first)))
        .get(id);
  }

  private static void forEach(DataFileStream<GenericRecord> in, Consumer<AvroRecord> action) {
    IdentityHashMap<Schema, Map<Integer, Schema.Field>> fields = new IdentityHashMap<>();
    in.forEach(record -> action.accept(new AvroRecord(record, fields)));
  }

  static DataFileStream<GenericRecord> open(InputFile file) throws IOException {
    // Avro's shared GenericData keeps a reader for the schema of every file, for ever.
    return new DataFileStream<>(
        file.newStream(), new GenericDatumReader<>(null, null, new GenericData()));
  }

  /** What the caller's action throws about memory is no fault of the file. */
  private static RuntimeException failure(InputFile file, Exception cause) {
    return cause instanceof NoRoom || cause instanceof CancellationException
        ? (RuntimeException) cause
        : ReadFailure.naming(file.location(), cause);
  }
}
