package io.icewake.source.internal.changelog.enumerator;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.changelog.planner.ChangelogPlanner;
import io.icewake.source.internal.changelog.planner.Era;
import io.icewake.source.internal.changelog.planner.Lookahead;
import io.icewake.source.internal.changelog.planner.Origin;
import io.icewake.source.internal.changelog.planner.PlannedWindow;
import io.icewake.source.internal.changelog.planner.Shapes;
import io.icewake.source.internal.changelog.spec.ChangelogOptions;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.spec.Range;
import io.icewake.source.internal.changelog.split.ChangeSplit;
import io.icewake.source.internal.changelog.split.Signal;
import io.icewake.source.internal.changelog.split.WindowHeader;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.PositionExpired;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the splits of one window after another, and announces when a window has been emitted.
 *
 * <p>A task failure resets the readers and leaves the enumerator as it is, so nothing here
 * remembers a window as done. The last emitted window is always derived: it is the one before the
 * oldest that is queued or that a reader holds. A reader that starts or restarts says what it
 * holds, and nothing moves until all have spoken. The shuffle behind the readers makes them one
 * failover region, so they always restart together with the operator that holds their rows.
 *
 * <p>Because a watermark is sent only once every reader has emitted the window, the end of one
 * reader's input cannot pass for the end of a window, as it would when a job is drained.
 */
public final class ChangelogEnumerator
    implements SplitEnumerator<ChangeSplit, Supplier<EnumeratorState>> {
  /** Inserts that overtake an earlier window are held in state, which is cheap only for few. */
  private static final long MAX_OVERTAKING_INSERT_BYTES = 4L << 20;

  private final ChangelogSpec spec;
  private final int layout;
  private final SplitEnumeratorContext<ChangeSplit> context;

  private final Queue<ChangeSplit> unassigned = new PriorityBlockingQueue<>(16, ChangeSplit.ORDER);
  private final Map<Integer, Signal.Reading> readers = new TreeMap<>();
  private final NavigableMap<Long, Checkpoint> checkpoints = new TreeMap<>();
  private final Deque<Long> openNumbers = new ArrayDeque<>();
  private final Set<Integer> restarted = new HashSet<>();
  private Lookahead lookahead;
  private Checkpoint restorePoint;
  private @Nullable Long position;
  private @Nullable String fingerprint;
  private long lastNumber;
  private long announced;
  private boolean dismissed;

  private record Checkpoint(
      long lastNumber,
      @Nullable Long position,
      @Nullable String fingerprint,
      Lookahead.@Nullable Hold hold) {}

  private ChangelogEnumerator(
      ChangelogSpec spec,
      SplitEnumeratorContext<ChangeSplit> context,
      EnumeratorState state,
      Lookahead.@Nullable Hold hold) {
    this.spec = spec;
    this.layout = spec.layout();
    this.context = context;
    position = state.position();
    fingerprint = state.fingerprint();
    lastNumber = state.lastNumber();
    unassigned.addAll(state.unassigned());
    restorePoint = new Checkpoint(lastNumber, position, fingerprint, hold);
    lookahead = lookAhead();
  }

  public static ChangelogEnumerator create(
      ChangelogSpec spec, SplitEnumeratorContext<ChangeSplit> context) {
    if (spec.unusableStart() != null) {
      throw spec.stop(new Refusal("%s", spec.unusableStart()));
    }
    Range range = spec.range();
    return new ChangelogEnumerator(
        spec,
        context,
        new EnumeratorState(spec.tableUuid(), range.after(), null, 0, List.of()),
        new Lookahead.Hold(range.after(), range.first()));
  }

  public static SplitEnumerator<ChangeSplit, Supplier<EnumeratorState>> restore(
      ChangelogSpec spec,
      SplitEnumeratorContext<ChangeSplit> context,
      Supplier<EnumeratorState> stored) {
    try {
      EnumeratorState state = stored.get();
      spec.checkIdentity(spec.tableUuid(), state.tableUuid());
      return new ChangelogEnumerator(spec, context, state, null);
    } catch (RuntimeException e) {
      return new FailingEnumerator<>(e instanceof Refusal refusal ? spec.stop(refusal) : e);
    }
  }

  @Override
  public void start() {
    context.metricGroup().setUnassignedSplitsGauge(() -> (long) unassigned.size());
    movePin();
    lookahead.fill();
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    if (event instanceof Signal.Expired expired) {
      // A restart plans again the windows that no checkpoint holds, across what has expired.
      throw expired(expired.snapshotId(), expired.window().number() > restorePoint.lastNumber);
    }
    readers.put(subtask, (Signal.Reading) event);
    advance();
  }

  @Override
  public void addSplitsBack(List<ChangeSplit> splits, int subtask) {
    unassigned.addAll(splits);
    readers.remove(subtask);
    announced = 0;
    dismissed = false;
    restarted.add(subtask);
  }

  /** Readers introduce themselves by {@link Signal.Reading}, which also asks for a split. */
  @Override
  public void addReader(int subtask) {}

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {}

  @Override
  public Supplier<EnumeratorState> snapshotState(long checkpointId) {
    // Once a checkpoint holds the lost windows, they can no longer be taken back.
    returnToCheckpoint();
    Lookahead.Hold hold =
        oldestOpen()
            .map(oldest -> new Lookahead.Hold(oldest.from(), position))
            .orElse(new Lookahead.Hold(position, null));
    checkpoints.put(
        checkpointId,
        new Checkpoint(
            lastNumber,
            position,
            fingerprint,
            readers.size() == context.currentParallelism() ? hold : null));
    EnumeratorState state =
        new EnumeratorState(
            spec.tableUuid(),
            position,
            fingerprint,
            lastNumber,
            unassigned.stream().sorted(ChangeSplit.ORDER).toList());
    return () -> state;
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    Checkpoint completed = checkpoints.get(checkpointId);
    checkpoints.headMap(checkpointId, true).clear();
    if (completed != null) {
      restorePoint = completed;
      movePin();
    }
  }

  @Override
  public void close() throws IOException {
    lookahead.close();
  }

  private void advance() {
    int parallelism = context.currentParallelism();
    if (dismissed
        || readers.size() < parallelism
        || context.registeredReaders().size() < parallelism) {
      return;
    }
    returnToCheckpoint();
    announce();
    Homes homes = homes();
    // A split that one reader takes may let a window open for one that was passed over.
    for (boolean assigned = true; assigned; ) {
      assigned = false;
      for (Map.Entry<Integer, Signal.Reading> reader : readers.entrySet()) {
        assigned |= reader.getValue().oldest() == null && assign(reader, homes);
      }
    }
    if (unassigned.isEmpty()) {
      lookahead.handedOut();
    }
    if (lookahead.isExhausted() && oldestOpen().isEmpty()) {
      dismissed = true;
      readers.keySet().forEach(context::signalNoMoreSplits);
    }
  }

  private boolean assign(Map.Entry<Integer, Signal.Reading> reader, Homes homes) {
    openWindows();
    ChangeSplit split = takeFor(reader.getKey(), homes);
    if (split == null) {
      return false;
    }
    reader.setValue(new Signal.Reading(split.stamp(), reader.getValue().process()));
    List<DataChangeTask> upcoming = lookahead.upcoming(split.tasks());
    if (!upcoming.isEmpty()) {
      context.sendEventToSourceReader(reader.getKey(), Signal.Upcoming.of(upcoming));
    }
    context.assignSplit(split, reader.getKey());
    return true;
  }

  /** The first split that may run in the reader's process. */
  private @Nullable ChangeSplit takeFor(int reader, Homes homes) {
    Predicate<ChangeSplit> allowed = split -> homes.allows(reader, homes.of(split.tasks()));
    ChangeSplit first = unassigned.peek();
    if (first == null || allowed.test(first)) {
      return unassigned.poll();
    }
    // A reader takes the windows in order, so it passes no split of an older one.
    ChangeSplit split =
        unassigned.stream()
            .filter(each -> each.stamp().number() == first.stamp().number())
            .filter(allowed)
            .min(ChangeSplit.ORDER)
            .orElse(null);
    if (split != null) {
      unassigned.removeIf(each -> ChangeSplit.ORDER.compare(each, split) == 0);
    }
    return split;
  }

  private Homes homes() {
    Map<Integer, UUID> processes = new HashMap<>();
    readers.forEach((reader, reading) -> processes.put(reader, reading.process()));
    return new Homes(context.currentParallelism(), processes);
  }

  private Lookahead lookAhead() {
    Era era = new Era(spec.shape().tableSchema(), 0, 0);
    Range range = spec.range();
    boolean unmoved = lastNumber == 0 && Objects.equals(position, range.after());
    Origin.Goal first =
        unmoved && range.first() != null ? new Origin.Goal(range.first(), null) : null;
    ChangelogPlanner planner =
        new ChangelogPlanner(
            spec, Shapes.frozen(spec.shape()), new Origin(position, fingerprint, first, era));
    return new Lookahead(
        spec,
        context::runInCoordinatorThread,
        this::homes,
        planner,
        MemoryBudget.shared(),
        this::advance,
        this::positionExpired);
  }

  /**
   * Takes back the windows that the readers have lost, to plan them again one at a time. They would
   * otherwise all be open at once, and two tags cannot pin the snapshots between them.
   */
  private void returnToCheckpoint() {
    boolean allRestarted = restarted.size() == context.currentParallelism();
    restarted.clear();
    if (!allRestarted
        || !isPinned()
        || !unassigned.removeIf(split -> split.stamp().number() > restorePoint.lastNumber)) {
      return;
    }
    lastNumber = restorePoint.lastNumber;
    position = restorePoint.position;
    fingerprint = restorePoint.fingerprint;
    openNumbers.removeIf(number -> number > lastNumber);
    IOUtils.closeQuietly(lookahead);
    lookahead = lookAhead();
    movePin();
    lookahead.fill();
  }

  private void announce() {
    long emitted = oldestOpen().map(WindowHeader::previous).orElse(lastNumber);
    openNumbers.removeIf(number -> number <= emitted);
    if (emitted > announced) {
      announced = emitted;
      readers
          .keySet()
          .forEach(
              subtask -> context.sendEventToSourceReader(subtask, new Signal.Emitted(emitted)));
    }
  }

  private Optional<WindowHeader> oldestOpen() {
    return Stream.concat(
            Stream.ofNullable(unassigned.peek()).map(ChangeSplit::stamp),
            readers.values().stream().flatMap(reading -> Stream.ofNullable(reading.oldest())))
        .min(Comparator.comparingLong(WindowHeader::number));
  }

  private void openWindows() {
    while (unassigned.isEmpty() && mayOpen(lookahead.peek())) {
      PlannedWindow window = lookahead.take();
      position = window.to();
      fingerprint = window.fingerprint();
      if (!window.splits().isEmpty()) {
        long number = Math.max(lastNumber + 1, window.commitMillis());
        unassigned.addAll(window.open(number, lastNumber, layout));
        lastNumber = number;
        openNumbers.add(number);
      }
    }
  }

  /** Idle readers may run a few windows ahead, unless two tags have to cover all that is open. */
  private boolean mayOpen(@Nullable PlannedWindow window) {
    return window != null
        && (oldestOpen().isEmpty()
            || (!isPinned()
                && openNumbers.size() < context.currentParallelism()
                && (window.content() != WindowHeader.Content.INSERTS
                    || window.bytes() <= MAX_OVERTAKING_INSERT_BYTES)));
  }

  private boolean isPinned() {
    return spec.options().contains(ChangelogOptions.PIN);
  }

  private void movePin() {
    if (isPinned() && restorePoint.hold != null) {
      lookahead.hold(restorePoint.hold);
    }
  }

  private RuntimeException positionExpired(PositionExpired expired) {
    return expired(
        expired.snapshotId(),
        isPinned() && !Objects.equals(restorePoint.position, expired.snapshotId()));
  }

  /** A failure of the enumerator, unlike one of a task, takes it back to the last checkpoint. */
  private RuntimeException expired(long snapshotId, boolean restartMayHelp) {
    if (restartMayHelp) {
      return new IllegalStateException(
          "Snapshot "
              + snapshotId
              + " of "
              + spec.tableName()
              + " expired while it was being read");
    }
    return spec.stop(spec.expired(snapshotId));
  }
}
