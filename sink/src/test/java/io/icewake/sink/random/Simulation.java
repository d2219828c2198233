package io.icewake.sink.random;

import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_COMMITS;
import static io.icewake.sink.internal.options.ReplicaOptions.PIN;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.awaitility.Awaitility.await;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.random.InjectedFaults.Access;
import io.icewake.sink.random.InjectedFaults.CommitFault;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.keys.IndexSettings;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.source.internal.store.Limits;
import io.icewake.testing.IndexState;
import io.icewake.testing.Life;
import io.icewake.testing.RandomHistory;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.NoSuchTableException;

/**
 * One seeded history of a source, its replica, their owners and their faults. Each commit on the
 * replica is checked as it lands. Races are staged: the other party acts just before a commit.
 */
final class Simulation implements AutoCloseable {
  private static final int ROUNDS = 8;
  private static final int MOST_WINDOWS = 40;

  private final Random random;
  private final RandomHistory history;
  private final TableAddress source;
  private final TableAddress target;
  private final Setup setup;
  private final TargetOwner owner;
  private final InjectedFaults faults = new InjectedFaults();
  private final ThreadWorkers workers;
  private final Set<Long> checkedCommits = new HashSet<>();
  private final List<Throwable> violations = new ArrayList<>();
  private final List<Replicator> started = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final boolean compacts;
  private Replicator replicator;
  private final Replicator rival;
  private boolean ownerInterfered;

  Simulation(long seed, Path folder, boolean reshapes) {
    random = new Random(new SplittableRandom(seed).split().nextLong());
    Mode mode = (reshapes ? seed % 4 != 1 : seed % 2 == 0) ? Mode.FILES : Mode.ROWS;
    workers =
        new ThreadWorkers(
            KeyIndexes.open(
                new IndexSettings(folder.resolve("index").toString(), IndexState.of(seed).bytes)));
    compacts = seed % (reshapes ? 8 : 4) == 1;
    RandomHistory.Builder builder = RandomHistory.seeded(seed);
    if (random.nextInt(4) > 0) {
      builder.life(Life.values());
    }
    history = (mode == Mode.ROWS ? builder.keyed(true) : builder).create(folder.resolve("source"));
    if (mode == Mode.ROWS || reshapes) {
      history.keepColumns(Setup.namedColumns(history.table().table().schema()));
    }
    if (reshapes && random.nextBoolean()) {
      history.note("row groups of two rows");
      history
          .table()
          .table()
          .updateProperties()
          .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "1")
          .set(TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, "2")
          .set(TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT, "2")
          .commit();
    }
    source = TableAddresses.folder(history.table().location(), TestTable.hadoop());
    target = TableAddresses.folder(folder.resolve("target").toString(), TestTable.hadoop());
    owner = new TargetOwner(random, target, mode);
    history.steps(random.nextInt(4));
    String pin = random.nextInt(5) == 0 ? "replica" : null;
    Schema schema = history.table().table().schema();
    setup =
        reshapes
            ? Setup.reshaped(random, pin, schema, mode)
            : mode == Mode.FILES ? Setup.files(random, pin) : Setup.rows(random, pin, schema);
    history.note(setup.options().toString());
    faults.afterEachCommit(this::checkHead);
    replicator = start(setup.options());
    rival = start(setup.options());
  }

  void run() {
    try {
      disturb();
      catchUp();
      for (int round = 0; round < ROUNDS; round++) {
        boolean careful = setup.options().get(PIN).orElse(null) == null && random.nextInt(5) > 0;
        history.spare(careful ? owner.position().stream().toList() : List.of());
        history.steps(1 + random.nextInt(2));
        if (random.nextInt(5) == 0) {
          history.note("the target's owner " + owner.act());
        }
        disturb();
        if (random.nextInt(4) == 0) {
          advanceOrMend();
        } else {
          catchUp();
        }
      }
      catchUp();
      assertThat(start(setup.options()).preview().pending()).as("work is left").isFalse();
      ReplicaChecks.assertVerifies(source, target);
    } catch (IOException | RuntimeException | AssertionError e) {
      throw new AssertionError(e + "\n" + history, e);
    }
  }

  /** Arranges trouble for the next call of {@code advance}. */
  private void disturb() {
    switch (random.nextInt(12)) {
      case 0, 1 -> {
        Access access = any(Access.values());
        int passing = random.nextInt(random.nextBoolean() ? 3 : 12);
        history.note("fault in " + access + " after " + passing);
        faults.fail(access, passing);
        perhapsCrash();
      }
      case 2, 3 -> {
        CommitFault fault = any(CommitFault.values());
        int passing = random.nextInt(5) / 3;
        history.note("commit fault " + fault + " after " + passing);
        faults.fail(fault, passing);
        perhapsCrash();
      }
      case 4 -> faults.beforeNextCommit(() -> outside(this::race));
      case 5 -> faults.beforeNextCommit(() -> outside(this::interfere));
      case 6 -> {
        history.note("restart");
        replicator = start(setup.options());
      }
      case 7 -> {
        history.note("the work is done twice");
        workers.repeat(true);
      }
      default -> {}
    }
  }

  private <T> T any(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  private void perhapsCrash() {
    if (random.nextBoolean()) {
      history.note("which is a crash");
      faults.crash();
    }
  }

  /** The rival may see a later source than the replicator that it overtakes. */
  private void race() {
    history.note("before a commit:");
    if (owner.position().isPresent() && random.nextBoolean()) {
      history.spare(
          StreamSupport.stream(source.load().snapshots().spliterator(), false)
              .map(Snapshot::snapshotId)
              .toList());
      history.step();
    }
    history.note("a rival advances");
    try {
      Faults.await(rival.advance(workers));
    } catch (Refusal refusal) {
      assertJustified(refusal);
    }
  }

  private void interfere() {
    ownerInterfered = true;
    history.note("before a commit, the target's owner " + owner.act());
  }

  private void catchUp() {
    for (int window = 0; window < MOST_WINDOWS; window++) {
      if (advanceOrMend()) {
        ReplicaChecks.assertCaughtUp(source.load(), target.load(), setup);
        return;
      }
    }
    fail("The replica does not catch up");
  }

  /** True if nothing disturbed the call and the replica says that it has caught up. */
  private boolean advanceOrMend() {
    try {
      return advance(replicator);
    } catch (Refusal refusal) {
      assertJustified(refusal);
      history.note("resync after: " + refusal.getMessage());
      Replicator resync = start(setup.builder().get().with(RESYNC, true));
      disturb();
      assertThat(IntStream.range(0, MOST_WINDOWS).anyMatch(window -> advance(resync)))
          .as("the resync ends")
          .isTrue();
      replicator = start(setup.options());
      return false;
    }
  }

  private boolean advance(Replicator advancing) {
    String before = history.toString();
    ownerInterfered = false;
    boolean done = false;
    RuntimeException failure = null;
    try {
      done = Faults.await(advancing.advance(workers));
    } catch (RuntimeException e) {
      failure = e;
    }
    boolean faulted = faults.clear();
    workers.repeat(false);
    if (!violations.isEmpty()) {
      throw new AssertionError(violations.get(0));
    }
    if (failure instanceof Refusal || (failure != null && !faulted && !ownerInterfered)) {
      throw failure;
    }
    boolean undisturbed = history.toString().equals(before);
    if (failure != null && advancing == replicator && random.nextBoolean()) {
      replicator = start(setup.options());
    }
    history.note("advance: " + (failure == null ? done : failure) + ", at " + owner.position());
    return done && undisturbed;
  }

  /** Only a lost position or a target that its owner has spoiled may stop the job. */
  private void assertJustified(Refusal refusal) {
    boolean expired = owner.position().filter(id -> source.load().snapshot(id) == null).isPresent();
    boolean unpinned = setup.options().get(PIN).orElse(null) == null || owner.hasRolledBack();
    if (!(expired && unpinned) && !owner.hasSpoiledIt()) {
      throw new AssertionError("Refused without cause: " + refusal.getMessage(), refusal);
    }
    assertThat(refusal).hasMessageContaining("--resync");
  }

  private void checkHead() {
    outside(
        () -> {
          Table replica;
          try {
            replica = target.load();
          } catch (NoSuchTableException notYetCreated) {
            return;
          }
          Snapshot head = replica.currentSnapshot();
          if (head != null && TargetOwner.isMarked(head) && checkedCommits.add(head.snapshotId())) {
            ReplicaChecks.assertEqualsItsClaim(source.load(), replica, setup.shape());
          }
        });
  }

  /** Runs in the midst of the replicator's call, which must not get to handle a failure of it. */
  private void outside(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | AssertionError e) {
      violations.add(e);
    }
  }

  private Replicator start(Options options) {
    Replicator created =
        new Replicator(
            new FaultyAddress(source, faults.id()),
            new FaultyAddress(target, faults.id()),
            options.with(COMPACT_COMMITS, 1),
            new ReplicaListener() {},
            threads,
            Limits.NONE);
    started.add(created);
    return compacts ? created.keepingUp(workers) : created;
  }

  @Override
  public void close() {
    started.forEach(Replicator::close);
    threads.shutdown();
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .until(threads::isTerminated);
    workers.close();
    faults.close();
  }
}
