package io.icewake.sink.internal.mirror;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icewake.sink.internal.commit.Histories;
import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.sink.internal.kind.Advance;
import io.icewake.sink.internal.kind.PairState;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.kind.ReplicaStatus;
import io.icewake.sink.internal.kind.Totals;
import io.icewake.sink.internal.kind.WorkFolder;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.PieceMemory;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.file.ReadFailure;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.Splits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Copies what a mirror lacks, and commits the history that it should have. */
final class MirrorAdvance implements Advance {
  /** From so many files on, one listing is cheaper than a look for each. */
  private static final int WORTH_A_LISTING = 20;

  private final PairState tables;
  private final WantedHistory wanted;
  private final Map<String, String> properties;
  private final Optional<HistoryReplay> replay;
  private final List<Phrase> warnings;
  private final FreedFiles freed;
  private final boolean isFailback;
  private final List<Snapshot> snapshots;
  private @Nullable MissingFiles missing;

  /** There is a replay if the target's catalog takes only updates. */
  MirrorAdvance(
      PairState tables,
      WantedHistory wanted,
      Map<String, String> properties,
      Optional<HistoryReplay> replay,
      List<Phrase> warnings,
      FreedFiles freed,
      boolean isFailback) {
    this.tables = tables;
    this.wanted = wanted;
    this.properties = properties;
    this.replay = replay;
    this.warnings = warnings;
    this.freed = freed;
    this.isFailback = isFailback;
    this.snapshots = snapshots(checksEveryFile());
  }

  @Override
  public @Nullable Long sourceSnapshotId() {
    Snapshot head = wanted.source().currentSnapshot();
    return head == null ? null : head.snapshotId();
  }

  @Override
  public ReplicaStatus statusAfter() {
    return new ReplicaStatus(
        Mode.MIRROR, sourceSnapshotId(), sourceSnapshotId(), 0, Duration.ZERO, false, false);
  }

  @Override
  public List<Phrase> warnings() {
    return warnings;
  }

  @Override
  public Size size() {
    try (Lease lease = MemoryBudget.shared().forBriefPlan()) {
      Collection<MirrorJob> jobs = plan(lease, false).jobs().values();
      return new Size(jobs.size(), jobs.stream().mapToLong(MirrorJob::length).sum());
    }
  }

  @Override
  public FileIO input() {
    return tables.source().io();
  }

  /** A worker writes no rows, and needs only the location and the uuid that tags its files. */
  @Override
  public TableMetadata layout() {
    return TableMetadata.buildFrom(
            TableMetadata.newTableMetadata(
                new Schema(), PartitionSpec.unpartitioned(), wanted.paths().root(), Map.of()))
        .assignUUID(Position.uuid(target()))
        .build();
  }

  @Override
  public WindowWork work(Homes homes, Lease lease) {
    missing = plan(lease, checksEveryFile());
    if (replay.isPresent()) {
      new ReplayLimits(wanted).checkSpecs(target().name(), missing.manifests());
    }
    List<MirrorJob> jobs = List.copyOf(missing.jobs().values());
    List<WindowWork.Piece> pieces = new ArrayList<>();
    for (List<MirrorJob> group :
        Splits.group(jobs, MirrorJob::length, WindowWork.PIECE_BYTES, homes.workers())) {
      pieces.add(
          new WindowWork.Piece(
              group.stream().mapToLong(MirrorJob::length).sum(),
              PieceMemory.forCopies(
                  group.stream().mapToLong(job -> job.heapBytes() + job.length()).sum()),
              out -> out.writeList(group, job -> job.write(out))));
    }
    return new WindowWork(
        new MirrorWriter(
            wanted.paths(),
            OwnFolders.of(target(), wanted.paths()),
            isFailback
                ? MirrorWriter.Present.ORIGINALS
                : holdsNoneOf(missing.jobs().keySet())
                    ? MirrorWriter.Present.NOTHING
                    : MirrorWriter.Present.UNKNOWN),
        pieces,
        jobs.size(),
        written -> new FileChanges(List.of(), written.data(), List.of(), List.of()));
  }

  @Override
  public Optional<TableMetadata> commit(TableHandle target, FileChanges written) {
    MissingFiles files = requireNonNull(missing);
    for (JobOutcome outcome : written.addedData().stream().map(JobOutcome::of).toList()) {
      if (outcome.kind() == JobOutcome.Kind.LOST) {
        files.lost().add(jobOf(outcome).location());
      } else {
        files.lengths().put(outcome.location(), outcome.length());
      }
    }
    new ManifestCopies(tables.source(), target(), wanted.paths(), files).write(snapshots);
    WantedHistory history = surviving(files.lost()).orElse(null);

    TableMetadata base = TableHandle.metadata(target.require());
    if (history == null || hasMoved(base)) {
      return Optional.empty();
    }
    Map<String, String> next = new HashMap<>(properties);
    Set<String> oldStatistics = new HashSet<>(Histories.statisticsFiles(base).keySet());
    oldStatistics.removeAll(history.statisticsPaths());
    FreedFiles.note(target(), history.surplusOf(base), oldStatistics, next);
    TableOperations operations = TableHandle.operations(target.live());
    try {
      return Optional.of(
          replay.isPresent()
              ? replay.get().to(history).commit(operations, next)
              : new WholeMetadata(history, input(), operations).commit(base, next));
    } catch (RuntimeException e) {
      // A REST catalog may also call a commit invalid, for a snapshot that another job has added.
      if (e instanceof CleanableFailure && hasMoved(TableHandle.metadata(target.require()))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public Totals totals(FileChanges written) {
    List<JobOutcome> copies =
        written.addedData().stream()
            .map(JobOutcome::of)
            .filter(outcome -> outcome.kind() == JobOutcome.Kind.WRITTEN)
            .toList();
    Map<Boolean, Long> records =
        copies.stream()
            .map(this::jobOf)
            .collect(
                Collectors.partitioningBy(
                    job -> job.content() == MirrorJob.Content.DATA,
                    Collectors.summingLong(job -> Math.max(0, job.rows()))));
    return new Totals(
        records.getOrDefault(true, 0L),
        records.getOrDefault(false, 0L),
        copies.size(),
        0,
        copies.stream().mapToLong(JobOutcome::length).sum());
  }

  @Override
  public boolean yieldsToHead() {
    return false;
  }

  @Override
  public void afterCommit(Table target, TableMetadata committed) {
    // Another job may have committed since, so the sweep goes by the newest that is known.
    TableMetadata newest = TableHandle.metadata(target);
    freed.sweepIfDue(new BaseTable(new StaticTableOperations(newest, target.io()), target.name()));
  }

  /** Whatever took the old primary away may have taken some of its files. */
  private boolean checksEveryFile() {
    return tables.resync() || isFailback;
  }

  /** Without the snapshots that have expired meanwhile. Nothing if a ref was on one of them. */
  private Optional<WantedHistory> surviving(LostFiles lost) {
    List<Snapshot> broken =
        snapshots.stream().filter(each -> lost.causeFor(each, input()).isPresent()).toList();
    if (broken.isEmpty()) {
      return Optional.of(wanted);
    }
    TableMetadata now = TableHandle.metadata(tables.laterSource().get());
    for (Snapshot snapshot : broken) {
      if (WantedHistory.holds(now, snapshot)) {
        throw new ReadFailure(
            lost.causeFor(snapshot, input()).orElseThrow(),
            "it is missing, and snapshot %d needs it. Restore the file, or expire the snapshot"
                .formatted(snapshot.snapshotId()));
      }
    }
    return Optional.of(
            wanted.without(
                broken.stream()
                    .filter(each -> !WantedHistory.holds(wanted.target(), each))
                    .toList()))
        .filter(WantedHistory::hasItsRefs);
  }

  private List<Snapshot> snapshots(boolean all) {
    return all ? wanted.shared() : wanted.missingFrom(wanted.target());
  }

  private MissingFiles plan(Lease lease, boolean everyFile) {
    List<Snapshot> needing = snapshots(everyFile);
    TableMetadata base = wanted.target();
    Stream<Snapshot> nearest =
        Stream.concat(
            Stream.ofNullable(base.currentSnapshot()),
            needing.stream()
                .map(Snapshot::parentId)
                .filter(Objects::nonNull)
                .flatMap(id -> Stream.ofNullable(base.snapshot(id))));
    MissingFiles files = new MissingFiles(tables.source(), tables.target(), wanted.paths(), lease);
    files.addSnapshots(needing, everyFile ? List.of() : nearest.distinct().toList());
    Set<String> held = everyFile ? Set.of() : Histories.statisticsFiles(base).keySet();
    Map<String, Long> statistics = Histories.statisticsFiles(wanted.source());
    Set<String> needed = wanted.statisticsPaths();
    statistics
        .keySet()
        .removeIf(
            file ->
                held.contains(wanted.paths().of(file))
                    || !needed.contains(wanted.paths().of(file)));
    files.addStatistics(statistics);
    return files;
  }

  /** By name, since a store may list a file under another spelling of its folder. */
  private boolean holdsNoneOf(Set<String> locations) {
    if (locations.size() < WORTH_A_LISTING || !wanted.target().snapshots().isEmpty()) {
      return false;
    }
    Set<String> names =
        WorkFolder.list(target().io(), wanted.paths().root()).stream()
            .map(file -> OwnNames.fileName(file.location()))
            .collect(toSet());
    return locations.stream().map(OwnNames::fileName).noneMatch(names::contains);
  }

  private boolean hasMoved(TableMetadata now) {
    return !Objects.equals(now.metadataFileLocation(), wanted.target().metadataFileLocation())
        || !Objects.equals(now.uuid(), wanted.target().uuid());
  }

  private MirrorJob jobOf(JobOutcome outcome) {
    return requireNonNull(requireNonNull(missing).jobs().get(outcome.location()));
  }

  private Table target() {
    return requireNonNull(tables.target());
  }
}
