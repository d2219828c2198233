package io.icewake.sink.internal.mirror;

import static io.icewake.sink.internal.options.ReplicaOptions.KEEP_DIVERGED_AS;
import static io.icewake.sink.internal.options.ReplicaOptions.RETAIN;
import static java.util.Objects.requireNonNull;

import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.kind.Advance;
import io.icewake.sink.internal.kind.CarriedProperties;
import io.icewake.sink.internal.kind.Marker;
import io.icewake.sink.internal.kind.PairState;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.kind.ReplicaStatus;
import io.icewake.sink.internal.kind.Resync;
import io.icewake.sink.internal.kind.Standing;
import io.icewake.sink.internal.kind.Upkeep;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.CommitStyle;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.table.TableSeed;
import io.icewake.source.internal.base.Phrase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** A look at a source and its mirror. The mirror's own snapshots are the position. */
final class MirrorPair implements Standing {
  private final PairState tables;
  private final FreedFiles freed;
  private final TableMetadata source;
  private final TableMetadata base;
  private final Succession succession;
  private final List<Phrase> warnings = new ArrayList<>();
  private final Optional<Advance> next;

  MirrorPair(PairState tables, FreedFiles freed) {
    this.tables = tables;
    this.freed = freed;
    this.source = TableHandle.metadata(tables.source());
    // The first commit brings the columns, under the source's ids.
    this.base =
        tables.target() != null
            ? TableHandle.metadata(tables.target())
            : TableMetadata.newTableMetadata(
                new Schema(), PartitionSpec.unpartitioned(), "uncreated", initialProperties());
    this.succession = Succession.of(tables, base);
    this.next = plan();
  }

  @Override
  public @Nullable Long positionId() {
    return succession.marker().map(MirrorMarker::snapshotId).orElse(null);
  }

  @Override
  public ReplicaStatus status() {
    return MirrorLag.status(source, base, succession.marker(), false);
  }

  @Override
  public Map<String, String> initialProperties() {
    Map<String, String> properties = new HashMap<>(MirrorKind.SETTINGS);
    properties.putAll(role());
    return properties;
  }

  @Override
  public TableMetadata wantedMetadata() {
    return base;
  }

  @Override
  public Optional<TableSeed> seed() {
    return Optional.of(Seeds.of(source, initialProperties()));
  }

  @Override
  public Optional<Advance> next() {
    return next;
  }

  @Override
  public Optional<Upkeep> upkeep() {
    return Optional.empty();
  }

  @Override
  public boolean awaitsRescue() {
    return succession.awaitsRescue();
  }

  @Override
  public void tidy() {
    Optional.ofNullable(tables.target()).ifPresent(freed::sweepIfDue);
  }

  private Optional<Advance> plan() {
    long now = System.currentTimeMillis();
    LastingTags lasting =
        LastingTags.of(
            source, base, (succession.isFailback() ? source : base).properties(), tables.options());
    Retention stored =
        succession.marker().isPresent() ? Retention.of(base.properties()) : Retention.NONE;
    Retention retention =
        stored
            .lasting(tables.options().get(RETAIN).orElse(stored.time()))
            .following(source, base, lasting, now);
    WantedHistory wanted = wanted(retention.young(source, base, now), lasting);
    Map<String, String> properties = properties(retention);
    lasting.addTo(properties);

    List<Snapshot> leftOut = List.of();
    Optional<HistoryReplay> replay = Optional.empty();
    if (tables.style() == CommitStyle.UPDATES && !awaitsRescue()) {
      boolean rewinds = rewinds(wanted);
      leftOut = new ReplayLimits(wanted).tooOld(rewinds);
      wanted = wanted.without(leftOut);
      replay =
          Optional.of(
              new HistoryReplay(
                  wanted, tables.source().io(), requireNonNull(tables.target()).io(), rewinds));
    }
    if (!tables.resync()
        && properties.equals(base.properties())
        && succession
            .marker()
            .filter(marker -> marker.own().isStill(base) && marker.source().isStill(source))
            .isPresent()
        && (replay.isPresent() ? wanted.isHeldBy(base) : wanted.isExactlyHeldBy(base))) {
      return Optional.empty();
    }
    if (replay.isPresent()) {
      new ReplayLimits(wanted)
          .check(
              requireNonNull(tables.target()).name(), replay.get().rewinds() && !leftOut.isEmpty());
    }
    warnings.addAll(warnings(leftOut));
    return Optional.of(
        new MirrorAdvance(
            tables, wanted, properties, replay, warnings, freed, succession.isFailback()));
  }

  private WantedHistory wanted(Set<Long> young, LastingTags lasting) {
    Set<Long> kept = new HashSet<>(young);
    lasting.wanted().values().forEach(tag -> kept.add(tag.snapshotId()));
    // Commits of two histories may share sequence numbers, row ids and schema ids.
    succession
        .divergence()
        .ifPresent(found -> found.commits().forEach(commit -> kept.remove(commit.snapshotId())));
    WantedHistory wanted =
        WantedHistory.of(source, base, succession.paths(), kept, lasting.wanted());
    Set<Integer> schemas = wanted.clashingSchemas(base);
    Set<Integer> specs = wanted.clashingSpecs(base);
    for (Snapshot each : wanted.retained()) {
      Table target = requireNonNull(tables.target());
      if ((each.schemaId() != null && schemas.contains(each.schemaId()))
          || (!specs.isEmpty()
              && ManifestReads.of(target, each).stream()
                  .anyMatch(manifest -> specs.contains(manifest.partitionSpecId())))) {
        kept.remove(each.snapshotId());
        warnings.add(
            Phrase.of(
                "%s can keep snapshot %d no longer: its source has given the id of its schema or spec to another.",
                target.name(), each.snapshotId()));
      }
    }
    return WantedHistory.of(source, base, succession.paths(), kept, lasting.wanted());
  }

  private boolean rewinds(WantedHistory wanted) {
    return succession.divergence().isPresent()
        || wanted.surplusOf(base).stream()
            .anyMatch(
                each ->
                    source.snapshot(each.snapshotId()) != null
                        || each.sequenceNumber() > source.lastSequenceNumber());
  }

  /** All but the marker, which each commit writes anew. */
  private Map<String, String> properties(Retention retention) {
    Map<String, String> before = new HashMap<>(base.properties());
    if (succession.isFailback()) {
      before.keySet().removeIf(name -> name.startsWith("icewake."));
      // So only what the standby has changed comes back, and what it never saw stays.
      Optional.ofNullable(source.properties().get(CarriedProperties.SEEN))
          .ifPresent(seen -> before.put(CarriedProperties.SEEN, seen));
    }
    Map<String, String> after =
        CarriedProperties.after(source, before, base.location(), source.schema());
    after.compute(
        TableProperties.DEFAULT_NAME_MAPPING, (name, old) -> source.properties().get(name));
    after.putAll(role());
    after.put(Promotion.EPOCH, Long.toString(Promotion.epoch(source.properties())));
    retention.addTo(after);
    if (tables.resync()) {
      after.put(Resync.DONE_FOR, tables.options().submission().toString());
    }
    return after;
  }

  private Map<String, String> role() {
    return Map.of(
        Marker.MODE, Mode.MIRROR.toString(), Marker.SOURCE_UUID, Position.uuid(tables.source()));
  }

  private List<Phrase> warnings(List<Snapshot> leftOut) {
    List<Phrase> lines = new ArrayList<>();
    Table target = tables.target();
    if (target != null && succession.divergence().isPresent()) {
      lines.add(
          Phrase.of(
              "%s loses what only it has, once that is saved as %s: %s.",
              target.name(),
              tables.options().get(KEEP_DIVERGED_AS).orElseThrow(),
              succession.divergence().get().describe()));
    }
    if (target != null
        && tables.style() == CommitStyle.UPDATES
        && succession.marker().isEmpty()
        && !succession.isFailback()) {
      lines.add(
          Phrase.of(
              "%s could not be registered with its history. That is replayed, so its whole snapshot log is approximate.",
              target.name()));
    }
    if (target != null && !leftOut.isEmpty()) {
      lines.add(
          Phrase.of(
              "%s goes without %d of the source's snapshots, up to %d: a REST catalog adds none that is older than its newest.",
              target.name(), leftOut.size(), leftOut.get(leftOut.size() - 1).snapshotId()));
    }
    return lines;
  }
}
