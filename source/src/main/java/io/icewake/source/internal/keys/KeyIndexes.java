package io.icewake.source.internal.keys;

import static java.util.Objects.requireNonNull;

import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.SharedCache;
import io.icewake.source.internal.base.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The key indexes of one process. They are only a cache: whoever gets none scans the file.
 *
 * <p>A file is indexed when a second set of deletes is held against it, so a job that reads it once
 * pays nothing.
 */
public final class KeyIndexes implements AutoCloseable {
  public static final KeyIndexes NONE = new KeyIndexes(new IndexSettings(null, 0L));

  private static final UUID PROCESS = UUID.randomUUID();
  private static final Logger LOG = LoggerFactory.getLogger(KeyIndexes.class);
  private static final Duration IDLE_TIME = Duration.ofMinutes(30);
  private static final Duration PAUSE_AFTER_FAULT = Duration.ofMinutes(5);
  private static final int ID_BYTES = 512;
  private static final Map<IndexSettings, KeyIndexes> OPEN = new HashMap<>();

  private final IndexSettings settings;
  private final MappedIndexes mapped = new MappedIndexes();
  private final SharedCache.Section<Object, Scans> scanned =
      MemoryBudget.shared().cache(scans -> ID_BYTES);
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private final LongAdder builds = new LongAdder();
  private final LongAdder failures = new LongAdder();
  private final List<Consumer<String>> audience = new CopyOnWriteArrayList<>();
  private volatile long pausedUntilNanos = System.nanoTime();
  private @Nullable Long budget;
  private @Nullable Future<?> sweeper;
  private int users;

  /**
   * What is known of a file without an index.
   *
   * @param occasion the last one
   * @param earlierNanos the time of the one before the last
   * @param bytes that its index was found to need
   */
  private record Scans(
      int occasion, long lastNanos, long earlierNanos, long bytes, long barredUntilNanos) {
    Scans failed(long neededBytes, Duration pause) {
      return new Scans(occasion, lastNanos, earlierNanos, neededBytes, lastNanos + pause.toNanos());
    }
  }

  private KeyIndexes(IndexSettings settings) {
    this.settings = settings;
  }

  /**
   * Shared with all who give the same settings. Each closes it once, and the last frees the disk.
   */
  public static KeyIndexes open(IndexSettings settings) {
    synchronized (OPEN) {
      KeyIndexes indexes = OPEN.computeIfAbsent(settings, KeyIndexes::new);
      if (indexes.users++ == 0) {
        indexes.sweeper =
            Threads.timer()
                .scheduleWithFixedDelay(
                    () -> indexes.mapped.evictIdle(System.nanoTime() - IDLE_TIME.toNanos()),
                    1,
                    1,
                    TimeUnit.MINUTES);
      }
      return indexes;
    }
  }

  /** Tells of the faults of this process's indexes, for a command that shows no log. */
  public static Hold watch(IndexSettings settings, Consumer<String> warnings) {
    KeyIndexes indexes = open(settings);
    indexes.audience.add(warnings);
    return () -> {
      indexes.audience.remove(warnings);
      indexes.close();
    };
  }

  public boolean isOff() {
    return settings.isOff();
  }

  /**
   * A file's index, if it has one or it is time to build one.
   *
   * @param id all that decides the file's keys
   * @param occasion tells one set of deletes from another
   * @param rows of the file. They are asked for only to build.
   * @param keys gives the key of every row, in order
   */
  public Optional<KeyIndex> find(
      Object id, int occasion, LongSupplier rows, Consumer<Consumer<Key>> keys) {
    Optional<KeyIndex> known = mapped.use(id);
    if (known.isPresent()) {
      hits.increment();
      return known;
    }
    misses.increment();
    long now = System.nanoTime();
    Scans before =
        scanned.get(id, () -> new Scans(occasion, now, now - IDLE_TIME.toNanos(), 0, now));
    if (before.occasion == occasion) {
      return Optional.empty();
    }
    Scans scans = new Scans(occasion, now, before.lastNanos, before.bytes, before.barredUntilNanos);
    scanned.put(id, scans);
    // At a slower pace than this, the index would be dropped before its first use.
    boolean pays = now - before.lastNanos < IDLE_TIME.toNanos();
    if (!pays || now - pausedUntilNanos < 0 || now - before.barredUntilNanos < 0) {
      return Optional.empty();
    }
    long count = rows.getAsLong();
    try {
      return build(id, count, keys, before);
    } catch (RuntimeException e) {
      gaveUp(id, scans, e);
      return Optional.empty();
    }
  }

  /**
   * Workers that give the same id share their indexes. Without any, it is all one where work runs.
   */
  public UUID process() {
    return isOff() ? new UUID(0, 0) : PROCESS;
  }

  public List<IndexFigure> figures() {
    return List.of(
        new IndexFigure("icewake.index.bytes", "Disk that the key indexes take", mapped::bytes),
        new IndexFigure("icewake.index.files", "Indexes on disk", mapped::files),
        new IndexFigure("icewake.index.hits.total", "Searches that an index answered", hits::sum),
        new IndexFigure("icewake.index.misses.total", "Searches that found no index", misses::sum),
        new IndexFigure("icewake.index.builds.total", "Indexes built", builds::sum),
        new IndexFigure(
            "icewake.index.evictions.total", "Idle indexes dropped from disk", mapped::evictions),
        new IndexFigure(
            "icewake.index.failures.total", "Indexes that could not be written", failures::sum));
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      if (sweeper == null || --users > 0) {
        return;
      }
      OPEN.remove(settings, this);
      sweeper.cancel(false);
    }
    mapped.close();

    scanned.removeIf(id -> true);
  }

  private Optional<KeyIndex> build(
      Object id, long rows, Consumer<Consumer<Key>> keys, Scans before) {
    long most = budget();
    try (MappedIndexes.Entry entry = mapped.begin()) {
      if (!new IndexBuild(
              IndexFolder.of(settings),
              entry,
              rows,
              bytes -> entry.reserve(bytes, most, before.earlierNanos))
          .run(keys, before.bytes)) {
        return Optional.empty();
      }
      builds.increment();
      scanned.remove(id);
      return Optional.of(entry.publish(id));
    }
  }

  /** A reader wraps what is thrown through it. */
  private void gaveUp(Object id, Scans scans, RuntimeException failure) {
    IndexBuild.TooLarge tooLarge =
        ExceptionUtils.throwableOfType(failure, IndexBuild.TooLarge.class);
    IndexBuild.DiskFault fault =
        ExceptionUtils.throwableOfType(failure, IndexBuild.DiskFault.class);
    if (Thread.currentThread().isInterrupted()) {
      throw Faults.stopped();
    } else if (fault != null) {
      failures.increment();
      pausedUntilNanos = System.nanoTime() + PAUSE_AFTER_FAULT.toNanos();
      String warning =
          "Cannot write the key index to %s (%s), so files are scanned, which is slower. Make room there, or choose another folder"
              .formatted(
                  IndexFolder.of(settings).path(),
                  Faults.describe(requireNonNull(fault.getCause())));
      LOG.warn("{}", warning);
      audience.forEach(listener -> listener.accept(warning));
    } else if (tooLarge != null) {
      scanned.put(id, scans.failed(tooLarge.bytes, Duration.ZERO));
    } else if (Faults.classify(failure) == Faults.Kind.OUTAGE) {
      throw failure;
    } else {
      // A scan may pass over the part that cannot be read. If not, it tells of the fault.
      LOG.info("Cannot index a file, so it is scanned instead: {}", Faults.describe(failure));
      scanned.put(id, scans.failed(scans.bytes, PAUSE_AFTER_FAULT));
    }
  }

  private synchronized long budget() {
    if (budget == null) {
      try {
        long free = IndexFolder.of(settings).prepare();
        budget =
            Objects.requireNonNullElse(
                settings.bytes(), Math.min(IndexSettings.MOST_BY_DEFAULT, free / 4));
      } catch (IOException e) {
        throw new IndexBuild.DiskFault(e);
      }
    }
    return budget;
  }
}
