package io.icewake.sink.internal.replica;

import io.icewake.serializers.internal.PackedStats;
import io.icewake.sink.internal.kind.Update;
import io.icewake.sink.internal.work.Dispatcher;
import io.icewake.sink.internal.work.Futures;
import io.icewake.sink.internal.work.Receipts;
import io.icewake.sink.internal.work.Watchdog;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.NoRoom;
import io.icewake.source.internal.plan.Homes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileIO;
import org.slf4j.LoggerFactory;

/**
 * Takes one table's updates from the plan to the written files. A thread is used only while there
 * is something to do: the waits for memory and for the workers are futures.
 */
final class UpdateRunner implements AutoCloseable {
  private static final long BYTES_PER_WRITTEN_FILE = 700;

  private final String table;
  private final Duration stallTimeout;
  private final Executor threads;
  private final Set<Hold> open = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /** Hears the bytes of source files that are done, and how many there are. */
  interface Progress {
    void made(long doneBytes, long totalBytes);
  }

  UpdateRunner(String table, Duration stallTimeout, Executor threads) {
    this.table = table;
    this.stallTimeout = stallTimeout;
    this.threads = threads;
  }

  /** Runs something that asks a catalog or a store. */
  <T> CompletableFuture<T> ask(String doing, Supplier<T> task) {
    return Watchdog.run(
        doing + " " + table,
        stallTimeout,
        threads,
        () -> {
          if (closed) {
            throw new CancellationException("Stopped");
          }
          return task.get();
        });
  }

  CompletableFuture<FinishedWork> write(
      Update update, FileIO targetStore, Workers workers, Progress progress) {
    return write(update, targetStore, workers, progress, 0);
  }

  /** Ends every wait, and gives back the memory. What has a thread runs to its end. */
  @Override
  public void close() {
    closed = true;
    open.forEach(Hold::close);
  }

  private CompletableFuture<FinishedWork> write(
      Update update, FileIO targetStore, Workers workers, Progress progress, long planBytes) {
    return untilClosed(MemoryBudget.shared().forPlan(planBytes))
        .thenCompose(
            lease -> {
              Lease results = MemoryBudget.shared().forBriefPlan();
              Hold memory = untilClosed(Hold.all(List.of(lease::close, results::close)));
              return ask(
                      "planning a commit of",
                      () -> plan(update, targetStore, workers.homes(), lease))
                  .thenCompose(shipment -> dispatch(shipment, workers, progress, results, memory))
                  .whenComplete(
                      (work, failure) -> {
                        if (failure != null) {
                          memory.close();
                        }
                      });
            })
        .exceptionallyCompose(
            failure -> {
              if (Faults.unwrapped(failure) instanceof NoRoom noRoom) {
                LoggerFactory.getLogger(UpdateRunner.class)
                    .info("{} waits for {} MB of heap", table, noRoom.bytes() >> 20);
                return write(update, targetStore, workers, progress, noRoom.bytes());
              }
              return CompletableFuture.failedFuture(failure);
            });
  }

  private Dispatcher.Shipment plan(Update update, FileIO targetStore, Homes homes, Lease lease) {
    WindowWork work = update.work(homes, lease);
    lease.trim();
    Optional<Receipts> receipts =
        work.pieces().size() > 1 ? update.receipts(homes.workers()) : Optional.empty();
    return new Dispatcher.Shipment(
        table, work, update.input(), targetStore, update.layout(), receipts, stallTimeout);
  }

  private CompletableFuture<FinishedWork> dispatch(
      Dispatcher.Shipment shipment,
      Workers workers,
      Progress progress,
      Lease results,
      Hold memory) {
    long plannedNanos = System.nanoTime();
    WindowWork work = shipment.work();
    long totalBytes = work.bytes();
    AtomicLong unforeseen = new AtomicLong(-work.files());
    Dispatcher dispatcher =
        new Dispatcher(
            shipment,
            workers,
            threads,
            (piece, doneBytes) -> {
              // The plan has room for one new file for each that it reads. Partitions make more.
              piece
                  .files()
                  .filter(file -> unforeseen.incrementAndGet() > 0)
                  .forEach(
                      file ->
                          results.charge(
                              BYTES_PER_WRITTEN_FILE + PackedStats.heapBytes(file), table));
              progress.made(doneBytes, totalBytes);
            });
    return untilClosed(dispatcher.start())
        .thenApply(
            written ->
                new FinishedWork(
                    work.changes().apply(written),
                    written.disposable(),
                    dispatcher.receipts(),
                    plannedNanos,
                    memory));
  }

  private <T> CompletableFuture<T> untilClosed(CompletableFuture<T> future) {
    Futures.always(future, untilClosed(() -> future.cancel(false))::close);
    return future;
  }

  /** A hold that is also closed with this runner. */
  private Hold untilClosed(Hold hold) {
    open.add(hold);
    if (closed) {
      hold.close();
    }
    return () -> {
      open.remove(hold);
      hold.close();
    };
  }
}
