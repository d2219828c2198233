package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.work.Futures;
import io.icewake.sink.internal.work.Watchdog;
import io.icewake.source.internal.base.Outage;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Asks catalogs many questions at once, for somebody who is waiting. */
record Inquiry(Executor threads, boolean leavesStragglers) {
  /** Somebody is waiting for the answer, so only the briefest faults are sat out. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  /** How long tables that have answered wait for the others. */
  private static final Duration STRAGGLERS = Duration.ofSeconds(3);

  /** Until all have answered, or one has succeeded and the rest keep it waiting. */
  void await(Collection<? extends CompletableFuture<?>> questions) {
    BlockingQueue<Boolean> answers = new LinkedBlockingQueue<>();
    questions.forEach(
        question ->
            Futures.always(question, () -> answers.add(!question.isCompletedExceptionally())));
    boolean othersWait = false;
    try {
      for (int left = questions.size(); left > 0; left--) {
        Boolean success =
            othersWait ? answers.poll(STRAGGLERS.toNanos(), TimeUnit.NANOSECONDS) : answers.take();
        if (success == null) {
          return;
        }
        othersWait |= success && leavesStragglers;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped");
    }
  }

  <T> CompletableFuture<T> ask(ReplicationSpec spec, String doing, Supplier<T> question) {
    return Watchdog.run(
        doing,
        ReplicaOptions.stallTimeout(spec.options()),
        threads,
        () -> spec.options().spelling(() -> patiently(question)));
  }

  /** Fails a question, unless it has been answered. */
  static void close(CompletableFuture<?> question) {
    question.completeExceptionally(new Outage("It has not answered yet"));
  }

  private static <T> T patiently(Supplier<T> action) {
    Retries retries = new Retries(PATIENCE, PATIENCE, System::nanoTime);
    while (true) {
      try {
        return action.get();
      } catch (RuntimeException failure) {
        Optional<Duration> pause = retries.after(failure);
        try {
          Thread.sleep(pause.orElseThrow(() -> failure).toMillis());
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw failure;
        }
      }
    }
  }
}
