package io.icewake.sink.random;

import static io.icewake.sink.internal.options.ReplicaOptions.KEEP_DIVERGED_AS;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.PIN;
import static io.icewake.sink.internal.options.ReplicaOptions.RETAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.sink.internal.replica.Promoter;
import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.replica.Rescue;
import io.icewake.sink.internal.replica.StatusReader;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.random.InjectedFaults.Access;
import io.icewake.sink.random.InjectedFaults.CommitFault;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import io.icewake.testing.Life;
import io.icewake.testing.Mirrors;
import io.icewake.testing.RandomHistory;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * One seeded life of a primary and its mirror: following, a failover, a failback and following
 * again. Either table may be in a REST catalog. Races are staged just before a commit.
 */
final class MirrorSimulation implements AutoCloseable {
  private static final int MOST_STEPS = 12;

  private final Random random;
  private final Path folder;
  private final RandomHistory history;
  private final RefChanges changes;
  private final Site primary;
  private final Site standby;
  private final Options options;
  private final InjectedFaults faults = new InjectedFaults();
  private final ThreadWorkers workers = new ThreadWorkers();
  private final List<AutoCloseable> opened = new ArrayList<>(List.of(faults, workers));

  /** What each snapshot read as where it was made, since it may expire there. */
  private final Map<Long, Rows> truth = new HashMap<>();

  private final List<Throwable> violations = new ArrayList<>();
  private boolean mayHaveOrphans;
  private boolean isRecreated;

  /** A table that Icewake reaches by the address, and the test by the folder. */
  private record Site(TableAddress address, Path folder, boolean isRest) {
    TestTable open() {
      return TestTable.load(folder);
    }

    Table table() {
      return open().table();
    }
  }

  MirrorSimulation(long seed, Path folder) {
    this.random = new Random(new SplittableRandom(seed).split().nextLong());
    this.folder = folder;
    this.changes = new RefChanges(random);
    this.standby = site("standby", seed % 2 == 1);
    this.primary = site("primary", seed % 4 >= 2);
    this.history = RandomHistory.seeded(seed).life(Life.values()).create(primary.folder);
    this.options =
        Options.by(Caller.FLAG)
            .with(MODE, "mirror")
            .with(RETAIN, random.nextInt(3) == 0 ? Duration.ofDays(1) : null)
            .with(PIN, random.nextInt(4) == 0 ? "dr" : null);
    history.note(
        "%s; REST: primary %s, standby %s".formatted(options, primary.isRest, standby.isRest));
    if (random.nextInt(3) == 0) {
      history
          .table()
          .table()
          .updateProperties()
          .set(TableProperties.WRITE_DATA_LOCATION, folder + "/else where")
          .commit();
    }
  }

  void run() {
    try {
      follow(5);
      boolean diverges = random.nextBoolean();
      failOver(primary, standby, diverges);
      for (int i = random.nextInt(4); i > 0; i--) {
        history.note(
            "on the standby: "
                + (random.nextBoolean()
                    ? changes.write(standby.open())
                    : changes.step(standby.open())));
        record(standby);
      }
      failBack(diverges);
      failOver(standby, primary, false);
      follow(2);
    } catch (RuntimeException | AssertionError e) {
      if (!(e instanceof Refusal && hasMadeAnOldLayoutAgain())) {
        throw new AssertionError(e + "\n" + history, e);
      }
      assertThat(e).hasMessageContaining("cannot give its schemas, specs and sort orders the ids");
    }
  }

  /** A REST catalog gives a schema or spec the id of an equal one that the mirror still has. */
  private boolean hasMadeAnOldLayoutAgain() {
    Table source = primary.table();
    Table mirror = standby.table();
    return standby.isRest
        && (hasTwin(source.schemas(), mirror.schemas(), Schema::sameSchema)
            || hasTwin(source.specs(), mirror.specs(), PartitionSpec::compatibleWith));
  }

  private static <T> boolean hasTwin(
      Map<Integer, T> source, Map<Integer, T> mirror, BiPredicate<T, T> alike) {
    return source.entrySet().stream()
        .anyMatch(
            each ->
                mirror.entrySet().stream()
                    .anyMatch(
                        old ->
                            old.getKey().equals(each.getKey())
                                != alike.test(old.getValue(), each.getValue())));
  }

  private void follow(int rounds) {
    Replicator job = start(primary, standby, options);
    for (int round = 0; round < rounds; round++) {
      for (int i = random.nextInt(round == 0 ? 7 : 4); i > 0; i--) {
        change();
      }
      disturb(primary, standby);
      if (!catchUp(job) || random.nextInt(4) == 0) {
        job = start(primary, standby, options);
      }
      check(primary, standby);
    }
  }

  private void change() {
    // The history's handle is of the table that was dropped.
    if (isRecreated || random.nextInt(3) == 0) {
      history.note(changes.step(primary.open()));
    } else {
      history.step();
    }
    record(primary);
  }

  private void disturb(Site from, Site to) {
    switch (random.nextInt(8)) {
      case 0, 1 -> {
        Access access = any(Access.values());
        history.note("fault in " + access);
        faults.fail(access, random.nextInt(random.nextBoolean() ? 3 : 12));
      }
      case 2, 3 -> {
        CommitFault fault = any(CommitFault.values());
        history.note("commit fault " + fault);
        faults.fail(fault, random.nextInt(3));
      }
      case 4, 5 ->
          beforeCommit(
              () -> {
                history.note("before a commit, a second job goes further");
                if (from.equals(primary) && random.nextBoolean()) {
                  change();
                }
                Faults.await(
                    new Replicator(from.address, to.address, options, new ReplicaListener() {})
                        .advance(workers));
              });
      default -> {
        return;
      }
    }
    mayHaveOrphans = true;
    if (random.nextBoolean()) {
      faults.crash();
    }
  }

  /** The old job has a commit in flight if the source has moved on. */
  private void failOver(Site from, Site to, boolean inFlight) {
    Replicator old = start(from, to, options);
    Map<Long, List<Object>> held = Mirrors.facts(to.table());
    List<TableMetadata> promoted = new ArrayList<>();
    Runnable promote =
        () -> {
          history.note("promote " + to.address.name());
          assertThat(Promoter.promote(to.address).orElseThrow().isNew()).isTrue();
          promoted.add(Mirrors.metadata(to.table()));
        };
    if (inFlight) {
      if (random.nextBoolean() || from.open().head() == null) {
        history.note("lost: " + changes.write(from.open()));
      } else {
        history.note("lost: a tag");
        from.table().manageSnapshots().createTag("lost", from.open().head().snapshotId()).commit();
      }
      record(from);
      mayHaveOrphans = true;
      beforeCommit(promote);
    } else {
      promote.run();
    }
    assertThatThrownBy(() -> catchUp(old))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("was promoted");
    assertThat(Mirrors.metadata(to.table()).metadataFileLocation())
        .isEqualTo(promoted.get(0).metadataFileLocation());
    assertThat(Mirrors.facts(to.table())).containsAllEntriesOf(held);
    assertThat(Promoter.promote(to.address).orElseThrow().isNew()).isFalse();
    record(to);
  }

  private void failBack(boolean diverged) {
    history.note("fail back");
    Options back = options;
    Site rescue = site("rescue", random.nextBoolean());
    Map<Long, List<Object>> lost = Mirrors.facts(primary.table());
    if (diverged) {
      assertThatThrownBy(() -> catchUp(start(standby, primary, options)))
          .isInstanceOf(Refusal.class)
          .hasMessageContainingAll("never got", "--keep-diverged-as");
      assertThat(Mirrors.facts(primary.table())).isEqualTo(lost);
      back = options.with(KEEP_DIVERGED_AS, "rescue").with(Rescue.TABLE, rescue.address);
    } else {
      disturb(standby, primary);
    }
    try {
      catchUp(start(standby, primary, back));
    } catch (Refusal refusal) {
      assertThat(primary.isRest && (diverged || options.has(RETAIN)))
          .as(refusal.getMessage())
          .isTrue();
      assertThat(refusal).hasMessageContaining("Drop the table without purge");
      history.note("drop the primary after: " + refusal.getMessage());
      dropPrimary();
      catchUp(start(standby, primary, back));
    }
    check(standby, primary);
    if (diverged) {
      assertThat(Mirrors.facts(rescue.table())).containsAllEntriesOf(lost);
      lost.keySet()
          .forEach(
              id ->
                  assertThat(Mirrors.rows(rescue.table(), rescue.table().snapshot(id)))
                      .isEqualTo(truth.get(id)));
      assertThat(Mirrors.files(rescue.table()))
          .allMatch(file -> file.startsWith(rescue.folder + "/"));
    }
  }

  /** Without purge: in a Hadoop catalog, that is its versions. */
  private void dropPrimary() {
    try (Stream<Path> files = Files.list(primary.folder.resolve("metadata"))) {
      for (Path file :
          files.filter(each -> each.toString().matches(".*(metadata.json|hint.text)")).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    isRecreated = true;
  }

  /** False if a fault came in between. */
  private boolean catchUp(Replicator job) {
    boolean smooth = true;
    for (int step = 0; step < MOST_STEPS; step++) {
      String before = history.toString();
      boolean done = false;
      RuntimeException failure = null;
      try {
        done = Faults.await(job.advance(workers));
      } catch (RuntimeException e) {
        failure = e;
      }
      boolean faulted = faults.clear();
      if (!violations.isEmpty()) {
        throw new AssertionError(violations.get(0));
      } else if (failure instanceof Refusal || (failure != null && !faulted)) {
        throw failure;
      } else if (done && !faulted && before.equals(history.toString())) {
        Faults.await(job.sweep());
        return smooth;
      }
      smooth &= !faulted;
    }
    throw new AssertionError("The mirror does not catch up");
  }

  private void check(Site from, Site to) {
    Table source = from.table();
    Table mirror = to.table();
    boolean failedOver = mirror.properties().get("icewake.epoch").compareTo("0") > 0;
    // A REST catalog takes no old snapshot back, which only a standby that keeps more can have.
    boolean keepsMore = options.has(RETAIN) || (options.has(PIN) && failedOver);
    if (!(to.isRest && keepsMore && failedOver)) {
      Mirrors.assertHolds(source, mirror);
    }
    assertThat(mirror.currentSnapshot() == null ? null : mirror.currentSnapshot().snapshotId())
        .isEqualTo(source.currentSnapshot() == null ? null : source.currentSnapshot().snapshotId());
    if (!keepsMore) {
      assertThat(Mirrors.facts(mirror)).isEqualTo(Mirrors.facts(source));
    }
    boolean wasRegistered = Mirrors.metadata(mirror).previousFiles().isEmpty();
    if (!to.isRest || wasRegistered) {
      assertThat(
              mirror
                  .history()
                  .subList(
                      mirror.history().size() - source.history().size(), mirror.history().size()))
          .isEqualTo(source.history());
    }
    assertThat(mirror.properties().get("comment")).isEqualTo(source.properties().get("comment"));
    Mirrors.contents(mirror)
        .forEach((id, rows) -> assertThat(rows).as("snapshot %d", id).isEqualTo(truth.get(id)));
    if (!failedOver) {
      assertThat(Mirrors.metadata(mirror).nextRowId())
          .isEqualTo(Mirrors.metadata(source).nextRowId());
      Set<String> files = Mirrors.files(mirror);
      assertThat(Mirrors.filesOnDisk(mirror)).containsAll(files);
      assertThat(mayHaveOrphans ? files : Mirrors.filesOnDisk(mirror)).isEqualTo(files);
    }
    assertThat(start(from, to, options).preview().pending()).as("work is left").isFalse();
    assertThat(StatusReader.read(from.address, to.address).isCaughtUp()).isTrue();
  }

  private <T> T any(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  private void record(Site site) {
    Table table = site.table();
    table
        .snapshots()
        .forEach(each -> truth.computeIfAbsent(each.snapshotId(), id -> Mirrors.rows(table, each)));
  }

  /** The replicator must not get to handle a failure of the action. */
  private void beforeCommit(Runnable action) {
    faults.beforeNextCommit(
        () -> {
          try {
            action.run();
          } catch (RuntimeException | AssertionError e) {
            violations.add(e);
          }
        });
  }

  private Replicator start(Site from, Site to, Options given) {
    Replicator job =
        new Replicator(
            from.address,
            new FaultyAddress(to.address, faults.id()),
            given,
            new ReplicaListener() {});
    opened.add(job);
    return job;
  }

  private Site site(String name, boolean isRest) {
    Path place = folder.resolve("db").resolve(name);
    TableAddress address =
        isRest
            ? new LocalRest(
                    folder.toString(),
                    name.equals("standby")
                        ? any(LocalRest.Service.values())
                        : LocalRest.Service.COMPLETE)
                .table(name)
            : TableAddresses.folder(place.toString(), TestTable.hadoop());
    opened.add(address.hold());
    return new Site(address, place, isRest);
  }

  @Override
  public void close() {
    for (AutoCloseable each : opened) {
      assertThatCode(each::close).doesNotThrowAnyException();
    }
  }
}
