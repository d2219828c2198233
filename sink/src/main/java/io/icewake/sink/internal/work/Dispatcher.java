package io.icewake.sink.internal.work;

import io.icewake.serializers.internal.TaskOutput;
import io.icewake.sink.internal.commit.AtomicCommit;
import io.icewake.source.internal.base.Faults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one window's pieces to the workers, a few at a time so that other tables get their turn. It
 * has no thread: each answer sends the next piece.
 */
public final class Dispatcher {
  private final Shipment shipment;
  private final Workers workers;
  private final Executor threads;
  private final Listener listener;
  private final byte[] envelope;
  private final Iterator<WindowWork.Piece> waiting;
  private final IdentityHashMap<WindowWork.Piece, CompletableFuture<byte[]>> running =
      new IdentityHashMap<>();
  private final Written written = Written.empty();
  private final List<String> receipts = new ArrayList<>();
  private final CompletableFuture<Written> result = new CompletableFuture<>();
  private @Nullable Throwable failure;
  private long doneBytes;

  /** A window's work, and what its pieces need beside their content. */
  public record Shipment(
      String table,
      WindowWork work,
      FileIO sourceStore,
      FileIO targetStore,
      TableMetadata layout,
      Optional<Receipts> receipts,
      Duration stallTimeout) {}

  /** Hears of each finished piece. What it throws fails the window. */
  public interface Listener {
    void finished(Written piece, long doneBytes);
  }

  public Dispatcher(Shipment shipment, Workers workers, Executor threads, Listener listener) {
    this.shipment = shipment;
    this.workers = workers;
    this.threads = threads;
    this.listener = listener;
    this.waiting = shipment.work().pieces().iterator();
    this.envelope =
        waiting.hasNext()
            ? Envelope.serialize(
                Envelope.of(
                    shipment.sourceStore(),
                    shipment.targetStore(),
                    shipment.layout(),
                    shipment.work().writer()))
            : new byte[0];
  }

  /**
   * On a failure, what the other pieces wrote is deleted. Cancelling drops the pieces that wait.
   */
  public CompletableFuture<Written> start() {
    Futures.onCancel(result, () -> onThread(this::cancel));
    proceed(() -> listener.finished(Written.empty(), 0));
    return result;
  }

  /** The locations of the receipts that the pieces were to leave. */
  public synchronized List<String> receipts() {
    return List.copyOf(receipts);
  }

  private void proceed(Runnable news) {
    Throwable cause;
    synchronized (this) {
      try {
        news.run();
        while (failure == null
            && !result.isDone()
            && waiting.hasNext()
            && running.size() < 2 * workers.homes().workers()) {
          send(waiting.next());
        }
      } catch (RuntimeException | Error e) {
        failure = Objects.requireNonNullElse(failure, e);
      }
      // The pieces under way are awaited, or their files could not be deleted.
      if (!running.isEmpty()) {
        return;
      }
      cause = failure;
    }
    if (cause != null || !result.complete(written)) {
      Futures.always(
          Watchdog.run("removing unused files", shipment.stallTimeout(), threads, this::discard),
          () ->
              result.completeExceptionally(
                  Objects.requireNonNullElseGet(cause, CancellationException::new)));
    }
  }

  private void send(WindowWork.Piece piece) {
    byte[] content = TaskOutput.toBytes(piece.content());
    Optional<String> receipt = shipment.receipts().map(each -> each.of(content));
    receipt.ifPresent(receipts::add);
    CompletableFuture<byte[]> answer =
        workers.submit(
            Envelope.serialize(
                new Parcel(
                    shipment.table(),
                    envelope,
                    content,
                    piece.memory(),
                    shipment.stallTimeout(),
                    receipt.orElse(null))),
            piece.home());
    running.put(piece, answer);
    Futures.always(answer, () -> onThread(() -> proceed(() -> receive(piece, answer))));
  }

  private void receive(WindowWork.Piece piece, CompletableFuture<byte[]> answer) {
    running.remove(piece);
    try {
      Written more = Written.fromBytes(answer.join());
      written.add(more);
      doneBytes += piece.bytes();
      if (failure == null) {
        listener.finished(more, doneBytes);
      }
    } catch (CompletionException e) {
      failure = Objects.requireNonNullElse(failure, Faults.unwrapped(e));
      if (failure instanceof Watchdog.Stall) {
        cancel(); // The others would each take as long.
      }
    }
  }

  private synchronized void cancel() {
    List.copyOf(running.values()).forEach(answer -> answer.cancel(false));
  }

  private boolean discard() {
    AtomicCommit.deleteQuietly(shipment.targetStore(), written.disposable());
    return true;
  }

  /** Answers come on a thread of Flink's or of a worker, which has other things to do. */
  private void onThread(Runnable action) {
    try {
      threads.execute(action);
    } catch (RejectedExecutionException stopped) {
      result.cancel(false);
    }
  }
}
