package io.icewake.sink.internal.flink;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceEvent;

/** What the enumerator and its readers say to each other. None of it is ever stored. */
final class Messages {
  /** Well under the 10 MB that one of Flink's remote calls carries by default. */
  private static final int PART_BYTES = 1 << 20;

  private Messages() {}

  enum Kind {
    WORK,
    RESULT,
    FAILURE
  }

  /** A piece of the bytes of one attempt's work or answer. Flink keeps the pieces in order. */
  @SuppressWarnings("ArrayRecordComponent")
  record Part(long attempt, Kind kind, byte[] bytes, boolean last) implements SourceEvent {}

  /** A reader says in which process it has started. */
  record Arrived(UUID process) implements SourceEvent {}

  /** Lets a reader count a commit in Flink's standard metrics. */
  record Committed(long targetSnapshotId, long rows, long bytes, long sourceTimeMillis)
      implements SourceEvent {}

  static void inParts(long attempt, Kind kind, byte[] bytes, Consumer<Part> send) {
    int start = 0;
    do {
      int end = start + Math.min(PART_BYTES, bytes.length - start);
      send.accept(
          new Part(attempt, kind, Arrays.copyOfRange(bytes, start, end), end == bytes.length));
      start = end;
    } while (start < bytes.length);
  }

  /** Puts parts together again. */
  static final class Assembler {
    private ByteArrayOutputStream received = new ByteArrayOutputStream();

    Optional<byte[]> add(Part part) {
      received.writeBytes(part.bytes());
      if (!part.last()) {
        return Optional.empty();
      }
      byte[] whole = received.toByteArray();
      received = new ByteArrayOutputStream();
      return Optional.of(whole);
    }
  }
}
