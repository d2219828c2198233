package io.icewake.sink.internal.rows;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.icewake.source.internal.base.Faults;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;

/**
 * Takes rows of numbered groups in any order, and gives them back group by group, each group in the
 * order of its arrival.
 *
 * <p>Whenever the buffer is full it goes to a temporary file as a run of blocks, sorted by group. A
 * block is the group's number, a length, and rows that each follow their length. Merging needs only
 * the next block's header of each run, so any number of runs merge in one pass.
 */
final class Spill implements Closeable {
  private static final int BLOCK_BYTES = 64 << 10;
  private static final int HEADER_BYTES = 2 * Integer.BYTES;
  private static final int HEAP_BYTES_A_ROW = 32;
  private static final int HEAP_BYTES_A_GROUP = 136;
  private static final int END_OF_RUN = -1;

  private final Path folder;
  private final long bufferBytes;
  private final FileChannel file;
  private final Map<Integer, List<byte[]>> buffer = new TreeMap<>();
  private final List<Long> runStarts = new ArrayList<>();
  private long buffered;

  /** Receives the rows. */
  interface RowSink {
    void accept(int group, byte[] row) throws IOException;
  }

  private record Block(int group, long start, int length) {}

  Spill(Path folder, long bufferBytes) {
    this.folder = folder;
    this.bufferBytes = bufferBytes;
    try {
      // On Unix this option unlinks the file at once, so not even a kill leaves it behind.
      file =
          FileChannel.open(
              Files.createTempFile(folder, "icewake-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  void add(int group, byte[] row) {
    List<byte[]> rows = buffer.computeIfAbsent(group, unused -> new ArrayList<>());
    buffered += row.length + HEAP_BYTES_A_ROW + (rows.isEmpty() ? HEAP_BYTES_A_GROUP : 0);
    rows.add(row);
    if (buffered >= bufferBytes) {
      writeRun();
    }
  }

  /** Gives all rows, the lowest group first. */
  void drain(RowSink sink) throws IOException {
    writeRun();
    Queue<Block> next =
        new PriorityQueue<>(Comparator.comparingInt(Block::group).thenComparingLong(Block::start));
    for (long start : runStarts) {
      enqueue(read(start, HEADER_BYTES), start, next);
    }
    for (Block block = next.poll(); block != null; block = next.poll()) {
      ByteBuffer bytes = read(block.start, block.length + HEADER_BYTES);
      while (bytes.position() < block.length) {
        byte[] row = new byte[bytes.getInt()];
        bytes.get(row);
        sink.accept(block.group, row);
      }
      enqueue(bytes, block.start + block.length, next);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static void enqueue(ByteBuffer header, long headerStart, Queue<Block> next) {
    int group = header.getInt();
    if (group != END_OF_RUN) {
      next.add(new Block(group, headerStart + HEADER_BYTES, header.getInt()));
    }
  }

  private void writeRun() {
    try {
      runStarts.add(file.position());
      for (Map.Entry<Integer, List<byte[]>> group : buffer.entrySet()) {
        writeBlocks(group.getKey(), group.getValue());
      }
      writeBlock(END_OF_RUN, List.of(), 0);
    } catch (IOException e) {
      throw failure(folder, e);
    }
    buffer.clear();
    buffered = 0;
  }

  private void writeBlocks(int group, List<byte[]> rows) throws IOException {
    int first = 0;
    int length = 0;
    for (int end = 1; end <= rows.size(); end++) {
      length += Integer.BYTES + rows.get(end - 1).length;
      if (length >= BLOCK_BYTES || end == rows.size()) {
        writeBlock(group, rows.subList(first, end), length);
        first = end;
        length = 0;
      }
    }
  }

  private void writeBlock(int group, List<byte[]> rows, int length) throws IOException {
    ByteBuffer block = ByteBuffer.allocate(HEADER_BYTES + length).putInt(group).putInt(length);
    rows.forEach(row -> block.putInt(row.length).put(row));
    block.flip();
    while (block.hasRemaining()) {
      file.write(block);
    }
  }

  private ByteBuffer read(long start, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, start + bytes.position()) < 0) {
        throw new EOFException("A temporary file in " + folder + " was cut short");
      }
    }
    return bytes.flip();
  }

  private static UncheckedIOException failure(Path folder, IOException cause) {
    return new UncheckedIOException(
        "Cannot sort rows by partition in %s (%s). Make room there, or set java.io.tmpdir to another folder"
            .formatted(folder, Faults.describe(cause)),
        cause);
  }
}
