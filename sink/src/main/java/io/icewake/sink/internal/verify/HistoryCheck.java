package io.icewake.sink.internal.verify;

import io.icewake.sink.internal.commit.Histories;
import io.icewake.sink.internal.table.CommitStyle;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * How a mirror's history compares with its source's, as far as the mirror says that it got. Its
 * properties are read here a second time, so that a wrong conclusion of the writer is not repeated.
 *
 * @param snapshots those that both have
 * @param behind the source's later snapshots, or 1 for a later change of another kind
 * @param differences a sentence for each
 * @param notes likewise, for what a REST catalog cannot store
 */
public record HistoryCheck(
    int snapshots, int refs, long behind, List<String> differences, List<String> notes) {
  private static final String MARKER = "icewake.mirror.";

  static boolean isMirror(Table table) {
    return "mirror".equals(table.properties().get("icewake.mode"));
  }

  /** A replica of another mode cannot tell that from an empty source. */
  static boolean isUnloaded(Table replica) {
    return isMirror(replica) && !replica.properties().containsKey(MARKER + "version");
  }

  /** The source's snapshot that a mirror's head is, or null for none. */
  static @Nullable Snapshot claim(Table source, Table mirror) {
    String version = mirror.properties().get(MARKER + "version");
    if (version == null) {
      throw new Refusal(
          "%s holds no snapshot of %s yet. Let replicate finish its first load",
          mirror.name(), source.name());
    } else if (!version.equals("1")) {
      throw new Refusal(
          "Cannot verify %s: its marker has version %s. Upgrade Icewake", mirror.name(), version);
    }
    Long id = PropertyUtil.propertyAsNullableLong(mirror.properties(), MARKER + "snapshot-id");
    if (id != null && source.snapshot(id) == null) {
      throw new Refusal(
          "Cannot verify %s: its head, snapshot %d, has expired in %s. Run replicate, or verify --quick",
          mirror.name(), id, source.name());
    }
    return id == null ? null : source.snapshot(id);
  }

  /** The manifests are compared only if the mirror's files are known to be there. */
  static HistoryCheck of(Table sourceTable, Table mirrorTable, boolean withManifests) {
    TableMetadata source = TableHandle.metadata(sourceTable);
    TableMetadata mirror = TableHandle.metadata(mirrorTable);
    boolean isInRest = CommitStyle.of(TableHandle.operations(mirrorTable)) != CommitStyle.SWAP;
    long sequenceNumber = mirror.propertyAsLong(MARKER + "sequence-number", 0);
    long newestMillis = mirror.propertyAsLong(MARKER + "newest-ms", 0);
    Predicate<Snapshot> isLater =
        each ->
            each.sequenceNumber() > sequenceNumber
                || (each.sequenceNumber() == 0 && each.timestampMillis() > newestMillis);
    boolean sourceMoved =
        !Histories.digest(source).equals(mirror.property(MARKER + "source-digest", ""));
    boolean mirrorMoved = !Histories.digest(mirror).equals(mirror.property(MARKER + "digest", ""));

    List<String> differences = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    ManifestMatch manifests = new ManifestMatch(sourceTable, mirrorTable);
    int shared = 0;
    long later = 0;
    for (Snapshot theirs : source.snapshots()) {
      Snapshot ours = mirror.snapshot(theirs.snapshotId());
      if (ours == null && isLater.test(theirs)) {
        later++;
      } else if (ours == null) {
        // A REST catalog adds no older snapshot. A ref on it would be missed below.
        (isInRest ? notes : differences)
            .add("Snapshot %d is not in the mirror".formatted(theirs.snapshotId()));
      } else if (!facts(theirs).equals(facts(ours))) {
        differences.add(
            "Snapshot %d has another parent, number, time, summary or first row id"
                .formatted(ours.snapshotId()));
      } else if (withManifests && !manifests.areAlike(theirs, ours)) {
        differences.add(
            "Snapshot %d lists other files, sequence numbers or row ids"
                .formatted(ours.snapshotId()));
      } else {
        shared++;
      }
    }
    mirror.snapshots().stream()
        .filter(ours -> source.snapshot(ours.snapshotId()) == null && isLater.test(ours))
        .forEach(
            ours ->
                differences.add("Snapshot %d is only in the mirror".formatted(ours.snapshotId())));
    if (!sourceMoved || mirrorMoved) {
      differences.addAll(refDifferences(source, mirror));
      differences.addAll(layoutDifferences(source, mirror));
    }
    String mirroredTags = mirror.property(MARKER + "lasting-tags", "");
    source.refs().keySet().stream()
        .filter(name -> mirroredTags.contains(Histories.nameHash(name)) && mirror.ref(name) == null)
        .forEach(name -> differences.add("Tag %s is not in the mirror".formatted(name)));
    if (!hasLog(source, mirror)) {
      (isInRest ? notes : differences)
          .add("The snapshot log differs, so time travel by timestamp may give another snapshot");
    }
    return new HistoryCheck(
        shared,
        Histories.refs(mirror).size(),
        Math.max(later, sourceMoved ? 1 : 0),
        differences,
        notes);
  }

  private static List<String> refDifferences(TableMetadata source, TableMetadata mirror) {
    Map<String, SnapshotRef> theirs = Histories.refs(source);
    Map<String, SnapshotRef> ours = Histories.refs(mirror);
    return Stream.concat(theirs.keySet().stream(), ours.keySet().stream())
        .distinct()
        .filter(name -> !Objects.equals(theirs.get(name), ours.get(name)))
        .map(
            name ->
                "Ref %s is %s in the source, and %s in the mirror"
                    .formatted(name, describe(theirs.get(name)), describe(ours.get(name))))
        .toList();
  }

  private static List<String> layoutDifferences(TableMetadata source, TableMetadata mirror) {
    Map<String, Function<TableMetadata, Object>> facts = new TreeMap<>();
    facts.put("format version", TableMetadata::formatVersion);
    facts.put("schema", table -> SchemaParser.toJson(table.schema()));
    facts.put("partition spec", table -> PartitionSpecParser.toJson(table.spec()));
    facts.put("sort order", table -> table.sortOrder().fields());
    List<String> differences = new ArrayList<>();
    facts.forEach(
        (name, fact) -> {
          if (!fact.apply(source).equals(fact.apply(mirror))) {
            differences.add("The " + name + " differs");
          }
        });
    if (mirror.nextRowId() < source.nextRowId()) {
      differences.add("The next row id is behind the source's");
    }
    source.schemas().stream()
        .filter(each -> !each.sameSchema(mirror.schemasById().getOrDefault(each.schemaId(), each)))
        .forEach(each -> differences.add("Schema %d differs".formatted(each.schemaId())));
    return differences;
  }

  /** Whether the two logs agree for the time that both cover. */
  private static boolean hasLog(TableMetadata source, TableMetadata mirror) {
    List<HistoryEntry> theirs = source.snapshotLog();
    List<HistoryEntry> ours = mirror.snapshotLog();
    if (theirs.isEmpty() || ours.isEmpty()) {
      return true;
    }
    int start = ours.indexOf(theirs.get(0));
    return start < 0
        ? theirs.get(0).timestampMillis() >= ours.get(ours.size() - 1).timestampMillis()
        : Collections.indexOfSubList(theirs, ours.subList(start, ours.size())) == 0;
  }

  private static List<?> facts(Snapshot snapshot) {
    return Arrays.asList(
        snapshot.parentId(),
        snapshot.sequenceNumber(),
        snapshot.timestampMillis(),
        snapshot.operation(),
        snapshot.summary(),
        snapshot.schemaId(),
        snapshot.firstRowId(),
        snapshot.addedRows());
  }

  private static String describe(@Nullable SnapshotRef ref) {
    return ref == null ? "absent" : (ref.isTag() ? "a tag at " : "a branch at ") + ref.snapshotId();
  }
}
