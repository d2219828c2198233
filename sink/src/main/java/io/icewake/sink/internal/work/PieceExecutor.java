package io.icewake.sink.internal.work;

import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.sink.internal.commit.AtomicCommit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/** Runs pieces of work on one thread, and keeps their stores open between them. */
public final class PieceExecutor implements AutoCloseable {
  private static final int MAX_OPEN_STORES = 32;

  private final Map<ByteBuffer, FileIO> stores = new LinkedHashMap<>(16, 0.75f, true);

  public byte[] run(byte[] work) {
    return TaskInput.fromBytes(work, this::run).toBytes();
  }

  private Written run(TaskInput in) {
    Envelope envelope =
        Envelope.deserialize(in.raw().readBytes(in.raw().readVarInt(true)), Envelope.class);
    FileIO source = store(envelope.sourceStore());
    FileIO target = store(envelope.targetStore());
    TargetFiles files =
        new TargetFiles(TableMetadataParser.fromJson(envelope.layoutJson()), target, MemoryBudget.shared().largestWork());
    boolean done = false;
    try {
      envelope.writer().write(in, source, files);
      done = true;
      return files.written();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!done) {
        AtomicCommit.deleteQuietly(target, files.written().disposable());
      }
    }
  }

  private FileIO store(byte[] bytes) {
    if (stores.size() > MAX_OPEN_STORES) {
      Iterator<FileIO> eldest = stores.values().iterator();
      eldest.next().close();
      eldest.remove();
    }
    return stores.computeIfAbsent(
        ByteBuffer.wrap(bytes), key -> Envelope.deserialize(bytes, FileIO.class));
  }

  @Override
  public void close() {
    stores.values().forEach(FileIO::close);
    stores.clear();
  }
}
