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
import io.icewake.source.internal.plan.FileChanges;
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
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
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
  private final List<Snapshot> snapshots;
  private @Nullable MissingFiles missing;

  /** There is a replay if the target's catalog takes only updates. */
  MirrorAdvance(
      PairState tables,
      WantedHistory wanted,
      Map<String, String> properties,
      Optional<HistoryReplay> replay,
      List<Phrase> warnings,
      FreedFiles freed) {
    this.tables = tables;
    this.wanted = wanted;
    this.properties = properties;
    this.replay = replay;
    this.warnings = warnings;
    this.freed = freed;
    this.snapshots = tables.resync() ? wanted.shared() : wanted.missingFrom(wanted.target());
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
      Collection<MirrorJob> jobs = plan(lease).jobs().values();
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
  public WindowWork work(int parallelism, Lease lease) {
    missing = plan(lease);
    if (replay.isPresent()) {
      new ReplayLimits(wanted).checkSpecs(target().name(), missing.manifests());
    }
    List<MirrorJob> jobs = List.copyOf(missing.jobs().values());
    List<WindowWork.Piece> pieces = new ArrayList<>();
    for (List<MirrorJob> group :
        Splits.group(jobs, MirrorJob::length, WindowWork.PIECE_BYTES, parallelism)) {
      pieces.add(
          new WindowWork.Piece(
              group.stream().mapToLong(MirrorJob::length).sum(),
              PieceMemory.forCopies(
                  group.stream().mapToLong(job -> job.heapBytes() + job.length()).sum()),
              out -> out.writeList(group, job -> job.write(out))));
    }
    return new WindowWork(
        new MirrorWriter(wanted.paths(), holdsNoneOf(missing.jobs().keySet())),
        pieces,
        jobs.size(),
        written -> new FileChanges(List.of(), written.data(), List.of(), List.of()));
  }

  @Override
  public Optional<TableMetadata> commit(TableHandle target, FileChanges written) {
    MissingFiles files = requireNonNull(missing);
    written
        .addedData()
        .forEach(file -> files.lengths().put(file.location(), file.fileSizeInBytes()));
    new ManifestCopies(tables.source(), target(), wanted.paths(), files.lengths())
        .write(files.manifests(), snapshots);

    TableMetadata base = TableHandle.metadata(target.require());
    if (hasMoved(base)) {
      return Optional.empty();
    }
    Map<String, String> next = new HashMap<>(properties);
    Set<String> oldStatistics = new HashSet<>(Histories.statisticsFiles(base).keySet());
    oldStatistics.removeAll(wanted.statisticsPaths());
    FreedFiles.note(target(), wanted.surplusOf(base), oldStatistics, next);
    TableOperations operations = TableHandle.operations(target.live());
    try {
      return Optional.of(
          replay.isPresent()
              ? replay.get().commit(operations, next)
              : new WholeMetadata(wanted, input(), operations).commit(base, next));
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
    Map<String, MirrorJob> jobs = requireNonNull(missing).jobs();
    long rows = 0;
    long deletes = 0;
    for (DataFile file : written.addedData()) {
      if (requireNonNull(jobs.get(file.location())).content() == MirrorJob.Content.DATA) {
        rows += file.recordCount();
      } else {
        deletes += file.recordCount();
      }
    }
    return new Totals(
        rows,
        deletes,
        written.addedData().size(),
        0,
        written.addedData().stream().mapToLong(DataFile::fileSizeInBytes).sum());
  }

  @Override
  public boolean yieldsToHead(TableHandle source) {
    TableMetadata now = TableHandle.metadata(source.require());
    return !snapshots.stream().allMatch(snapshot -> WantedHistory.holds(now, snapshot));
  }

  @Override
  public void afterCommit(Table target, TableMetadata committed) {
    // Another job may have committed since, so the sweep goes by the newest that is known.
    TableMetadata newest = TableHandle.metadata(target);
    freed.sweepIfDue(new BaseTable(new StaticTableOperations(newest, target.io()), target.name()));
  }

  private MissingFiles plan(Lease lease) {
    TableMetadata base = wanted.target();
    Stream<Snapshot> nearest =
        Stream.concat(
            Stream.ofNullable(base.currentSnapshot()),
            snapshots.stream()
                .map(Snapshot::parentId)
                .filter(Objects::nonNull)
                .flatMap(id -> Stream.ofNullable(base.snapshot(id))));
    MissingFiles files = new MissingFiles(tables.source(), tables.target(), wanted.paths(), lease);
    files.addSnapshots(snapshots, tables.resync() ? List.of() : nearest.distinct().toList());
    Set<String> held = tables.resync() ? Set.of() : Histories.statisticsFiles(base).keySet();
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

  private Table target() {
    return requireNonNull(tables.target());
  }
}
