package io.icewake.source.internal.changelog.local;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Threads;
import io.icewake.source.internal.changelog.pair.LocalPairing;
import io.icewake.source.internal.changelog.planner.PlannedWindow;
import io.icewake.source.internal.changelog.planner.Reading;
import io.icewake.source.internal.changelog.reader.LocalReader;
import io.icewake.source.internal.changelog.rows.Chunk;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.split.ChangeSplit;
import io.icewake.source.internal.changelog.split.WindowHeader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/** The threads that read the windows of a local changelog, one window at a time. */
final class LocalReaders implements AutoCloseable {
  private final ChangelogSpec spec;
  private final int count;
  private final ExecutorService threads;
  private final List<LocalReader> readers = new ArrayList<>();
  private @Nullable Reading reading;

  /** A split, and what later windows will ask of its files. */
  record Assignment(ChangeSplit split, List<DataChangeTask> upcoming) {}

  LocalReaders(ChangelogSpec spec, int count) {
    this.spec = spec;
    this.count = count;
    this.threads = Executors.newFixedThreadPool(count, Threads.named("icewake-reader"));
  }

  /** Inserts go from each reader to a listener of its own. Other changes are paired first. */
  void read(
      PlannedWindow window,
      Queue<Assignment> work,
      Supplier<Listener> listeners,
      LongConsumer bytesDone)
      throws IOException {
    ChangelogSpec shaped = spec.withShape(window.reading().shape());
    prepare(shaped, window.reading());
    if (window.content() == WindowHeader.Content.INSERTS) {
      int arity = shaped.shape().columns().columns().size();
      share(
          work.size(),
          reader -> {
            Listener listener = listeners.get();
            Consumer<RowData> rows = FunctionUtils.uncheckedConsumer(listener::accept);
            drain(
                work,
                reader,
                chunk -> Chunk.forEach(chunk, arity, (row, inserted) -> rows.accept(row)),
                bytesDone);
            listener.finish();
          });
      return;
    }
    try (LocalPairing pairing = new LocalPairing(shaped)) {
      share(work.size(), reader -> drain(work, reader, pairing::add, bytesDone));
      Listener listener = listeners.get();
      pairing.release(FunctionUtils.uncheckedConsumer(listener::accept));
      listener.finish();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    try {
      // A thread that hangs on a store or on its output must not keep the failure from being told.
      boolean unused = threads.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    IOUtils.closeAllQuietly(readers);
  }

  private void prepare(ChangelogSpec shaped, Reading wanted) {
    if (!wanted.equals(reading)) {
      IOUtils.closeAllQuietly(readers);
      readers.clear();
      UUID id = UUID.randomUUID();
      Stream.generate(() -> new LocalReader(shaped, wanted.read(), id))
          .limit(count)
          .forEach(readers::add);
      reading = wanted;
    }
  }

  /** Runs the task for as many readers as there are splits, and throws the first failure. */
  @SuppressWarnings("FutureReturnValueIgnored") // The service hands the futures back.
  private void share(int splits, ThrowingConsumer<LocalReader, IOException> task) {
    CompletionService<Boolean> running = new ExecutorCompletionService<>(threads);
    List<LocalReader> needed = readers.subList(0, Math.min(splits, count));
    for (LocalReader reader : needed) {
      running.submit(
          () -> {
            task.accept(reader);
            return true;
          });
    }
    try {
      for (int left = needed.size(); left > 0; left--) {
        Faults.await(running.take());
      }
    } catch (InterruptedException e) {
      throw Faults.stopped();
    }
  }

  private static void drain(
      Queue<Assignment> work, LocalReader reader, Consumer<byte[]> chunks, LongConsumer bytesDone)
      throws IOException {
    for (Assignment next = work.poll(); next != null; next = work.poll()) {
      reader.read(next.split, next.upcoming, chunks, bytesDone);
    }
  }
}
