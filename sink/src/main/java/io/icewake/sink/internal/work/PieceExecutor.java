package io.icewake.sink.internal.work;

import io.icewake.serializers.internal.TaskInput;
import io.icewake.sink.internal.commit.AtomicCommit;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.SharedResources;
import io.icewake.source.internal.base.Threads;
import io.icewake.source.internal.keys.KeyIndexes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/**
 * Runs each piece on a thread of its own once there is memory for it, and keeps the stores open.
 */
public final class PieceExecutor implements AutoCloseable {
  private static final int MAX_IDLE_STORES = 32;
  private static final long CLOSING_SECONDS = 2;

  private final SharedResources<ByteBuffer, FileIO> stores = new SharedResources<>(MAX_IDLE_STORES);
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.named("icewake-worker"));

  private final KeyIndexes indexes;

  /** It closes the indexes with itself. */
  public PieceExecutor(KeyIndexes indexes) {
    this.indexes = indexes;
  }

  public CompletableFuture<byte[]> run(byte[] work) {
    return CompletableFuture.supplyAsync(() -> Envelope.deserialize(work, Parcel.class), threads)
        .thenCompose(
            parcel ->
                parcel
                    .memory()
                    .lease(MemoryBudget.shared())
                    .thenCompose(lease -> run(parcel, lease)));
  }

  /** Work that ignores the interrupt is left to end alone: nobody will commit its files. */
  @Override
  public void close() {
    threads.shutdownNow();
    try {
      boolean unused = threads.awaitTermination(CLOSING_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    stores.closeIdle();
    indexes.close();
  }

  private CompletableFuture<byte[]> run(Parcel parcel, Lease lease) {
    return Watchdog.run(
            "reading and writing files for " + parcel.table(),
            parcel.stallTimeout(),
            threads,
            () -> write(parcel, parcel.memory().forWriters(lease)).toBytes())
        .whenComplete((result, failure) -> lease.close());
  }

  @SuppressWarnings("try") // The holds only have to be open.
  private Written write(Parcel parcel, long memoryBytes) {
    Envelope envelope = Envelope.deserialize(parcel.envelope(), Envelope.class);
    try (Hold source = stores.hold(ByteBuffer.wrap(envelope.sourceStore()));
        Hold held = stores.hold(ByteBuffer.wrap(envelope.targetStore()))) {
      FileIO target = store(envelope.targetStore());
      String receipt = parcel.receipt();
      Optional<Written> earlier =
          receipt == null ? Optional.empty() : Receipts.read(target, receipt);
      if (earlier.isPresent()) {
        return earlier.get();
      }
      long beganMillis = System.currentTimeMillis();
      Written written = write(envelope, parcel.content(), target, memoryBytes);
      if (receipt != null) {
        Receipts.write(target, receipt, written, beganMillis);
      }
      return written;
    }
  }

  private Written write(Envelope envelope, byte[] content, FileIO target, long memoryBytes) {
    TargetFiles files =
        new TargetFiles(
            TableMetadataParser.fromJson(envelope.layoutJson()), target, memoryBytes, indexes);
    try {
      return TaskInput.fromBytes(
          content,
          in -> {
            try {
              envelope.writer().write(in, store(envelope.sourceStore()), files);
              return files.written();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (RuntimeException | Error failure) {
      AtomicCommit.deleteQuietly(target, files.written().disposable());
      throw failure;
    }
  }

  private FileIO store(byte[] bytes) {
    return stores.get(ByteBuffer.wrap(bytes), () -> Envelope.deserialize(bytes, FileIO.class));
  }
}
