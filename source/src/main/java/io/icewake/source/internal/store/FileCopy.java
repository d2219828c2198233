package io.icewake.source.internal.store;

import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.file.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.slf4j.LoggerFactory;

/**
 * Copies files between two stores in the best way that they allow: by the server, in parallel
 * parts, or as a stream. Any number of threads may use it.
 */
public final class FileCopy {
  private static final int BUFFER_BYTES = 256 << 10;

  /** A server copies this much well within the time that the client waits for an answer. */
  private static final long SERVER_PART_BYTES = 64L << 20;

  private final FileIO source;
  private final FileIO target;
  private final Room room;
  private final Queue<byte[]> spareBuffers = new ConcurrentLinkedQueue<>();

  /** The room is for the parts that are under way. */
  public FileCopy(FileIO source, FileIO target, Room room) {
    this.source = source;
    this.target = target;
    this.room = room;
  }

  /** Whether the server will be asked to copy from one location to the other's store. */
  public boolean isByServer(String from, String to) {
    Optional<S3Api> theirs = s3(source, from);
    return theirs.isPresent()
        && target instanceof Store store
        && !store.uncopyable.contains(bucketOf(from))
        && s3(target, to).filter(theirs.get()::isOneStoreWith).isPresent();
  }

  /**
   * Copies a file, and fails unless it has the length that it says.
   *
   * @param original as the source's store gave it
   * @param content the same, perhaps in memory
   * @param sound called once the copy can only be whole or absent, and before others can see it
   */
  public void copy(InputFile original, InputFile content, String location, Runnable sound)
      throws IOException {
    if (!(target instanceof Store store) || store.s3(location).isEmpty()) {
      stream(original, content, location, sound);
      return;
    }
    sound.run();
    boolean asked = isByServer(original.location(), location);
    if (asked && byServer(original.location(), content.getLength(), store, location)) {
      return;
    }
    upload(original, content, store, location);
    // Only now is it known that the file was not the trouble.
    if (asked) {
      store.uncopyable.add(bucketOf(original.location()));
    }
  }

  /** False if the server will not, as when the target's credentials cannot read the source. */
  private boolean byServer(String from, long length, Store store, String location) {
    S3Api.Original original = new S3Api.Original(s3(source, from).orElseThrow(), from);
    S3Upload upload = new S3Upload(store, location, length);
    Pace writes = store.requests().traffic().writes;
    try {
      if (length <= SERVER_PART_BYTES) {
        writes.take(length);
        store.send(location, Requests.PATIENCE, s3 -> s3.copy(original, location));
        return true;
      }
      upload.inParts(
          upload.partBytes(SERVER_PART_BYTES, Long.MAX_VALUE),
          Fanout.on(store, location),
          (begun, part) -> {
            writes.take(part.length());
            return store.send(
                location,
                S3Upload.PART_PATIENCE,
                s3 -> s3.copyPart(begun, part.number(), original, part.start(), part.length()));
          });
      return true;
    } catch (RuntimeException e) {
      if (Faults.classify(e) != Faults.Kind.OTHER || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      LoggerFactory.getLogger(FileCopy.class).debug("The server will not copy to {}", location, e);

      return false;
    }
  }

  private void upload(InputFile original, InputFile content, Store store, String location) {
    long length = content.getLength();
    S3Upload upload = new S3Upload(store, location, length);
    // A part is held whole, so the settings give way to the room.
    long most = Math.max(room.bytes(), S3Upload.PART_BYTES);
    long partBytes = upload.partBytes(S3Upload.PART_BYTES, most);
    if (length <= most && !upload.needsParts(partBytes)) {
      withBytes(
          content,
          new Part(1, 0, length),
          body -> {
            upload.put(body);
            return location;
          });
      return;
    }
    upload.inParts(
        partBytes,
        Fanout.on(source, original.location())
            .and(Fanout.on(store, location))
            .atMost(room.bytes() / partBytes),
        (begun, part) -> withBytes(original, part, body -> upload.putPart(begun, part, body)));
  }

  @SuppressWarnings("try") // The room only has to be held.
  private String withBytes(InputFile file, Part part, Function<S3Api.Body, String> sender) {
    int length = Math.toIntExact(part.length());
    boolean usual = length == S3Upload.PART_BYTES;
    try (Hold held = room.take(length)) {
      // Parts are costly for the collector, so they are used again, or dropped to make room.
      byte[] spare = length > BUFFER_BYTES ? spareBuffers.poll() : null;
      byte[] bytes = usual && spare != null ? spare : new byte[length];
      part.checkRead(read(file, part.start(), bytes));
      String answer = sender.apply(new S3Api.Body(length, () -> new ByteArrayInputStream(bytes)));
      if (usual) {
        spareBuffers.add(bytes);
      }
      return answer;
    }
  }

  private static int read(InputFile file, long start, byte[] bytes) {
    if (file instanceof S3Input s3) {
      return s3.read(start, bytes, 0, bytes.length, S3Upload.PART_PATIENCE);
    }
    try (SeekableInputStream in = file.newStream()) {
      in.seek(start);
      return in.readNBytes(bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A source on S3 fills a large buffer in parallel ranges. */
  @SuppressWarnings("try") // Likewise.
  private void stream(InputFile original, InputFile file, String location, Runnable sound)
      throws IOException {
    int size =
        (int)
            Math.min(
                file.getLength() + 1,
                s3(source, file.location()).isPresent()
                    ? Math.max(BUFFER_BYTES, Math.min(room.bytes() / 2, 4L * S3Upload.PART_BYTES))
                    : BUFFER_BYTES);
    OutputFile copy = target.newOutputFile(location);
    try (Hold held = room.take(size);
        InputStream in = file.newStream();
        OutputStream out = copy.create()) {
      OptionalLong byKernel =
          file.getLength() > StoredFile.IN_MEMORY_BYTES
              ? LocalCopy.fill(original, copy)
              : OptionalLong.empty();
      long length =
          byKernel.isPresent() ? byKernel.getAsLong() : IOUtils.copyLarge(in, out, new byte[size]);
      if (length != file.getLength()) {
        throw new IOException(
            "it ended after " + length + " of its " + file.getLength() + " bytes");
      }
      sound.run();
    }
  }

  private static String bucketOf(String location) {
    return StringUtils.substringBetween(location + "/", "://", "/");
  }

  private static Optional<S3Api> s3(FileIO io, String location) {
    return io instanceof Store store ? store.s3(location) : Optional.empty();
  }
}
