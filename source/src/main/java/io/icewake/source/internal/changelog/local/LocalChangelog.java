package io.icewake.source.internal.changelog.local;

import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.changelog.planner.ChangelogPlanner;
import io.icewake.source.internal.changelog.planner.Lookahead;
import io.icewake.source.internal.changelog.planner.Origin;
import io.icewake.source.internal.changelog.planner.PlannedWindow;
import io.icewake.source.internal.changelog.planner.Shapes;
import io.icewake.source.internal.changelog.spec.ChangelogOptions;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.plan.Homes;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A changelog without a Flink job, for one thread that takes a commit at a time. It plans, reads
 * and pairs with the job's own classes. Unlike a job it tells where each commit ends, and its
 * columns may change between two.
 */
public final class LocalChangelog implements Closeable {
  private final ChangelogSpec spec;
  private final Shapes shapes;
  private final int parallelism;
  private final LocalReaders readers;
  private final LocalPin pin;
  private BlockingQueue<Runnable> mailbox = new LinkedBlockingQueue<>();
  private Lookahead lookahead;
  private Origin reached;
  private @Nullable RuntimeException planningFailure;

  public LocalChangelog(ChangelogSpec spec, Shapes shapes, Origin origin) {
    this.spec = spec;
    this.shapes = shapes;
    this.parallelism = spec.option(ChangelogOptions.READ_PARALLELISM);
    this.readers = new LocalReaders(spec, parallelism);
    this.pin = new LocalPin(spec);
    this.reached = origin;
    this.lookahead = lookAhead();
  }

  /**
   * The next commit, if one is planned in that time. The caller must be done with the one before,
   * as the pin lets go of it.
   */
  public Optional<Commit> next(Duration patience) throws IOException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (awaitWindow(deadline)) {
      PlannedWindow window = lookahead.take();
      if (pin.hold(reached.position(), window.to())) {
        Commit commit = new Commit(reached, window);
        reached = commit.after();
        return Optional.of(commit);
      }
      // It has expired since it was planned.
      lookahead.close();
      lookahead = lookAhead();
    }
    if (!pin.hold(
        reached.position(), reached.first() == null ? null : reached.first().snapshotId())) {
      reached = reached.withoutGoal();
    }
    if (planningFailure != null) {
      throw planningFailure;
    }
    return Optional.empty();
  }

  /** Whether a changelog with an end has given its last commit. */
  public boolean hasEnded() {
    return lookahead.isExhausted();
  }

  /** Reads the commit that came last, and tells the size of its files as they are done. */
  public void read(Commit commit, Supplier<Listener> listeners, LongConsumer bytesDone)
      throws IOException {
    takeMail();
    Queue<LocalReaders.Assignment> work =
        commit.window().open(1, 0, 0).stream()
            .map(split -> new LocalReaders.Assignment(split, lookahead.upcoming(split.tasks())))
            .collect(Collectors.toCollection(ConcurrentLinkedQueue::new));
    lookahead.handedOut();
    if (!work.isEmpty()) {
      readers.read(commit.window(), work, listeners, bytesDone);
    }
  }

  @Override
  public void close() throws IOException {
    try (pin;
        readers) {
      lookahead.close();
    }
  }

  private Lookahead lookAhead() {
    mailbox = new LinkedBlockingQueue<>();
    planningFailure = null;
    Lookahead ahead =
        new Lookahead(
            spec,
            mailbox::add,
            () -> Homes.together(parallelism),
            new ChangelogPlanner(spec, shapes, reached),
            MemoryBudget.shared(),
            () -> {},
            expired -> spec.expired(expired.snapshotId()));
    ahead.fill();
    return ahead;
  }

  private boolean awaitWindow(long deadline) {
    takeMail();
    try {
      while (lookahead.peek() == null && planningFailure == null && !hasEnded()) {
        Runnable mail = mailbox.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        if (mail == null) {
          break;
        }
        open(mail);
      }
    } catch (InterruptedException e) {
      throw Faults.stopped();
    }
    return lookahead.peek() != null;
  }

  private void takeMail() {
    for (Runnable mail = mailbox.poll(); mail != null; mail = mailbox.poll()) {
      open(mail);
    }
  }

  /** A failure to plan waits for the commits before it. */
  private void open(Runnable mail) {
    try {
      mail.run();
    } catch (RuntimeException e) {
      planningFailure = e;
    }
  }
}
