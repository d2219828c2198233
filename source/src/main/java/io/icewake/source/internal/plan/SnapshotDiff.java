package io.icewake.source.internal.plan;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.serializers.internal.TwinTask;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/**
 * Plans one window.
 *
 * <p>Only the manifests that one side lacks are compared, entry by entry. Entry status and snapshot
 * summaries are not consulted: real tables get them wrong. The shared manifests are opened only for
 * the files that a changed delete may reach, and for the older deletes of the files that changed.
 */
final class SnapshotDiff {
  private final Table table;
  private final Window window;
  private final PlanOptions options;
  private final List<ManifestFile> before;
  private final List<ManifestFile> after;
  private final Difference<ManifestFile> lists;
  private final Manifests manifests;
  private final Lease lease;

  SnapshotDiff(
      Table table,
      Window window,
      PlanOptions options,
      List<ManifestFile> before,
      List<ManifestFile> after,
      Lease lease) {
    this.lease = lease;
    this.table = table;
    this.window = window;
    this.options = options;
    this.before = before;
    this.after = after;
    this.lists = Difference.of(before, after, Manifests.Identity::of);
    this.manifests =
        window.from() == null
            ? Manifests.ofLoad(table, new FilePruner(table, options))
            : new Manifests(table);
  }

  FileChanges files() {
    Difference<Entry<DataFile>> data =
        new DataDiff(
                table,
                options,
                manifests,
                new DeleteIndex(List.of(), table.specs()),
                Set.of(),
                lease)
            .between(lists);
    Difference<Entry<DeleteFile>> deletes = deleteDifference(manifests::deletesWithoutRanges);
    return new FileChanges(
        files(data.removed()),
        files(data.added()),
        files(deletes.removed()),
        files(deletes.added()));
  }

  WindowPlan plan() {
    Difference<Entry<DeleteFile>> deletes = deleteDifference(manifests::deletes);
    List<Entry<DeleteFile>> passed = passed(deletes.added());
    Set<Entry.Identity> passedIds =
        passed.stream().map(Entry::identity).collect(Collectors.toSet());

    List<Entry<DeleteFile>> toResolve =
        deletes.changed().stream()
            .filter(delete -> !passedIds.contains(delete.identity()))
            .toList();
    Set<Integer> rangeIds = rangeIds(deletes.changed());
    Difference<Entry<DataFile>> data =
        new DataDiff(
                table,
                options,
                manifests,
                new DeleteIndex(toResolve, table.specs()),
                rangeIds,
                lease)
            .between(lists);
    List<Entry<DataFile>> kept = data.kept();

    List<DeleteIndex> deletesBefore = indexes(lists.removed(), data.removed(), kept);
    List<DeleteIndex> deletesAfter = indexes(lists.added(), data.added(), kept);
    List<ChangeTask> tasks = new ArrayList<>();
    passed.forEach(delete -> tasks.add(new KeyDeleteTask(delete.file())));
    for (Entry<DataFile> entry : data.removed()) {
      tasks.add(
          DataChangeTask.removed(
              entry.file(), charged(DeleteIndex.applicable(deletesBefore, entry))));
    }
    List<Entry<DataFile>> dying = new ArrayList<>(data.removed());
    for (Entry<DataFile> entry : kept) {
      keptTask(entry, deletesBefore, deletesAfter, passedIds)
          .ifPresent(
              task -> {
                tasks.add(task);
                dying.add(entry);
              });
    }
    if (options.keyScope() != null && !dying.isEmpty()) {
      twinTask(options.keyScope(), dying, tasks, data.added(), rangeIds).ifPresent(tasks::add);
    }
    for (Entry<DataFile> entry : data.added()) {
      tasks.add(
          DataChangeTask.added(entry.file(), charged(DeleteIndex.applicable(deletesAfter, entry))));
    }
    return new WindowPlan(tasks, files(deletes.removed()));
  }

  private Optional<ChangeTask> keptTask(
      Entry<DataFile> entry,
      List<DeleteIndex> deletesBefore,
      List<DeleteIndex> deletesAfter,
      Set<Entry.Identity> passedIds) {
    List<Entry<DeleteFile>> was = DeleteIndex.applicable(deletesBefore, entry);
    List<Entry<DeleteFile>> is = DeleteIndex.applicable(deletesAfter, entry);
    // Where a delete went away, a row that comes back must still be held against the passed ones.
    if (Difference.of(was, is, Entry::identity).removed().isEmpty()) {
      is.removeIf(delete -> passedIds.contains(delete.identity()));
      if (is.size() == was.size()) {
        return Optional.empty();
      }
    }
    return Optional.of(DataChangeTask.kept(entry.file(), charged(was), charged(is)));
  }

  /** The search of the kept files for other rows with the keys of those that the tasks delete. */
  private Optional<ChangeTask> twinTask(
      KeyScope scope,
      List<Entry<DataFile>> dying,
      List<ChangeTask> tasks,
      List<Entry<DataFile>> added,
      Set<Integer> rangeIds) {
    List<PartitionSpec> specs = Specs.withData(before).stream().map(table.specs()::get).toList();
    // A file in another spec than those of the start is an added one.
    List<ManifestFile> searched =
        after.stream()
            .filter(manifest -> specs.contains(table.specs().get(manifest.partitionSpecId())))
            .toList();
    List<Entry<DataFile>> reached =
        new DataDiff(table, options, manifests, new TwinFiles(dying, scope, specs), rangeIds, lease)
            .reachedIn(searched);
    List<Entry<DataFile>> kept = Difference.of(added, reached, Entry::identity).added();
    if (kept.isEmpty()) {
      return Optional.empty();
    }
    List<DeleteIndex> deletesBefore = indexes(lists.removed(), List.of(), kept);
    List<DeleteIndex> deletesAfter = indexes(lists.added(), List.of(), kept);
    return Optional.of(
        new TwinTask(
            scope.keyIds().stream().sorted().toList(),
            tasks.stream()
                .filter(DataChangeTask.class::isInstance)
                .map(DataChangeTask.class::cast)
                .toList(),
            kept.stream()
                .map(
                    entry ->
                        DataChangeTask.kept(
                            entry.file(),
                            charged(DeleteIndex.applicable(deletesBefore, entry)),
                            charged(DeleteIndex.applicable(deletesAfter, entry))))
                .toList()));
  }

  private List<Entry<DeleteFile>> passed(List<Entry<DeleteFile>> added) {
    if (window.from() == null || added.isEmpty()) {
      return List.of();
    }
    Set<Integer> liveSpecIds = Specs.withData(before);
    long start = sequenceNumberAtStart();
    return added.stream()
        .filter(
            delete ->
                options
                    .passThrough()
                    .allows(delete.file(), table, options.schema(), start, liveSpecIds))
        .toList();
  }

  /**
   * The deletes at one end, which has {@code own} beside the shared manifests. Those are too old
   * for files that came after the window's start, whatever sequence numbers their list records.
   */
  private List<DeleteIndex> indexes(
      List<ManifestFile> own, List<Entry<DataFile>> changed, List<Entry<DataFile>> kept) {
    long oldest =
        Stream.concat(changed.stream(), kept.stream())
            .mapToLong(Entry::sequenceNumber)
            .min()
            .orElse(Long.MAX_VALUE);
    if (oldest == Long.MAX_VALUE) {
      return List.of();
    }
    List<ManifestFile> shared = oldest > sequenceNumberAtStart() ? List.of() : lists.kept();
    return manifests.deletes(
        Manifests.of(
            Stream.concat(own.stream(), shared.stream()).toList(), ManifestContent.DELETES));
  }

  /** The snapshot's own, unless its writer left that out. */
  private long sequenceNumberAtStart() {
    Snapshot from = window.from();
    return before.stream()
        .mapToLong(ManifestFile::sequenceNumber)
        .reduce(from == null ? 0 : from.sequenceNumber(), Math::max);
  }

  private Difference<Entry<DeleteFile>> deleteDifference(
      Function<List<ManifestFile>, List<DeleteIndex>> reader) {
    Function<List<ManifestFile>, List<Entry<DeleteFile>>> entries =
        side ->
            reader.apply(Manifests.of(side, ManifestContent.DELETES)).stream()
                .flatMap(index -> index.entries().stream())
                .toList();
    return Difference.of(
        entries.apply(lists.removed()), entries.apply(lists.added()), Entry::identity);
  }

  /** The columns worth decoding bounds for. Leaving one out only costs pruning. */
  private Set<Integer> rangeIds(List<Entry<DeleteFile>> deletes) {
    Set<Integer> ids = new HashSet<>();
    if (window.from() != null && options.keyScope() != null) {
      ids.addAll(options.keyScope().keyIds());
    }
    // Older deletes are likely to be on these.
    if (!Manifests.of(before, ManifestContent.DELETES).isEmpty()) {
      ids.addAll(table.schema().identifierFieldIds());
    }
    deletes.forEach(delete -> ids.addAll(delete.ranges().keySet()));
    return Set.copyOf(ids);
  }

  /** The deletes of one task. Many tasks share the files, but each has a list of its own. */
  private List<DeleteFile> charged(List<Entry<DeleteFile>> deletes) {
    lease.charge((long) Integer.BYTES * deletes.size(), table.name());
    return files(deletes);
  }

  private static <F extends ContentFile<F>> List<F> files(List<Entry<F>> entries) {
    return entries.stream().map(Entry::file).toList();
  }
}
