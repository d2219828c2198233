package io.icewake.sink.internal.verify;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the hashes that were added more than once. They spill to disk, at 8 bytes each. For one
 * thread at a time.
 */
final class KeyHashes implements Closeable {
  private static final int PARTS = 256;
  private static final int BUFFER_BYTES = 32 << 10;

  private final List<Part> parts = Stream.generate(Part::new).limit(PARTS).toList();

  /** How many hashes repeat, and some of them. */
  record Repeats(long count, Set<Long> samples) {}

  void add(long hash) {
    parts.get(Math.floorMod(hash, PARTS)).add(hash);
  }

  Repeats repeats(int sampleCount) throws IOException {
    long count = 0;
    Set<Long> samples = new HashSet<>();
    for (Part part : parts) {
      long[] hashes = part.sorted();
      for (int i = 1; i < hashes.length; i++) {
        boolean isSecond = hashes[i] == hashes[i - 1] && (i == 1 || hashes[i] != hashes[i - 2]);
        if (isSecond && count++ < sampleCount) {
          samples.add(hashes[i]);
        }
      }
    }
    return new Repeats(count, samples);
  }

  @Override
  public void close() throws IOException {
    for (Part part : parts) {
      part.close();
    }
  }

  private static final class Part {
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    private @Nullable FileChannel spill;

    void add(long hash) {
      if (!buffer.putLong(hash).hasRemaining()) {
        try {
          spill();
        } catch (IOException e) {
          throw new UncheckedIOException("Cannot write keys to the temporary folder", e);
        }
      }
    }

    private void spill() throws IOException {
      if (spill == null) {
        Path file = Files.createTempFile("icewake-", ".keys");
        spill = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
      }
      for (buffer.flip(); buffer.hasRemaining(); ) {
        spill.write(buffer);
      }
      buffer.clear();
    }

    long[] sorted() throws IOException {
      LongBuffer spilled =
          spill == null
              ? LongBuffer.allocate(0)
              : spill.map(FileChannel.MapMode.READ_ONLY, 0, spill.size()).asLongBuffer();
      LongBuffer held = buffer.duplicate().flip().asLongBuffer();
      long[] hashes = new long[spilled.remaining() + held.remaining()];
      LongBuffer.wrap(hashes).put(spilled).put(held);
      Arrays.sort(hashes);
      return hashes;
    }

    void close() throws IOException {
      if (spill != null) {
        spill.close();
      }
    }
  }
}
