package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.BRANCH;
import static io.icewake.sink.internal.options.ReplicaOptions.PIN;
import static io.icewake.sink.internal.options.ReplicaOptions.READ_COMPACTIONS;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.sink.internal.options.ReplicaOptions.TO_SNAPSHOT;

import io.icewake.sink.internal.commit.RowIds;
import io.icewake.sink.internal.shape.MaskKey;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.PositionExpired;
import io.icewake.source.internal.plan.Snapshots;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowChooser;
import io.icewake.source.internal.table.CatalogService;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** A look at a source and a target that has markers, checked against the options. */
public final class MarkedPair implements Standing {
  private static final int MAX_COMMITS_PER_WINDOW = 1000;

  private final MarkedKind kind;
  private final PairState tables;
  private final Schema schema;
  private final @Nullable Snapshot head;
  private final Optional<Position> position;
  private final Definition definition;
  private @Nullable Layout layout;

  private MarkedPair(
      MarkedKind kind,
      PairState tables,
      Schema schema,
      @Nullable Snapshot head,
      Optional<Position> position,
      Definition definition) {
    this.kind = kind;
    this.tables = tables;
    this.schema = schema;
    this.head = head;
    this.position = position;
    this.definition = definition;
  }

  static MarkedPair of(MarkedKind kind, PairState tables) {
    Table source = tables.source();
    Table target = tables.target();
    Options options = tables.options();
    Optional<Position> position = target == null ? Optional.empty() : Position.find(target);
    if (target != null) {
      TargetChecks.checkData(target, position, tables.resync(), kind);
    }
    Snapshot head = head(source, options);
    Schema schema = schemaOf(source, options);
    Optional<Definition> stored = position.map(found -> found.marker().definition());
    Definition definition =
        new Definitions(tables, schema, position.map(Position::marker).orElse(null)).resolve(kind);
    Optional<Phrase> forgotten =
        stored
            .flatMap(old -> old.optionLeftOutOf(options))
            .or(
                () ->
                    Optional.ofNullable(target)
                        .flatMap(table -> RoleProperties.optionLeftOut(table, options)));
    if (target != null && forgotten.isPresent()) {
      throw new Refusal("%s was made with %s", target.name(), forgotten.get());
    }
    MaskKey key = definition.maskKey();
    if (target != null
        && key != null
        && !tables.resync()
        && !stored.map(definition::hasKeyOf).orElse(true)) {
      throw new Refusal(
          "%s was masked with another key than %s holds. Set that to the old key, or add %s to mask every row anew",
          target.name(), key.variable(), RESYNC);
    }
    Optional<Phrase> difference = stored.flatMap(definition::optionDifferingFrom);
    if (target != null && difference.isPresent() && !tables.resync()) {
      throw new Refusal(
          "%s was made with other options (%s). Use the same ones, or add %s to rebuild it",
          target.name(), difference.get(), RESYNC);
    }
    return new MarkedPair(kind, tables, schema, head, position, definition);
  }

  /** The source's columns at the snapshot that the options ask for. */
  public static Schema schemaOf(Table source, Options options) {
    return options
        .get(TO_SNAPSHOT)
        .filter(id -> source.snapshot(id) != null)
        .map(id -> SnapshotUtil.schemaFor(source, id.longValue()))
        .orElse(source.schema());
  }

  public Table source() {
    return tables.source();
  }

  /** Null if it does not exist yet. */
  public @Nullable Table target() {
    return tables.target();
  }

  public Options options() {
    return tables.options();
  }

  /** The source's columns that the replica is to show. */
  public Schema schema() {
    return schema;
  }

  public Optional<Position> position() {
    return position;
  }

  public Definition definition() {
    return definition;
  }

  @Override
  public @Nullable Long positionId() {
    return position.map(found -> found.marker().snapshotId()).orElse(null);
  }

  @Override
  public ReplicaStatus status() {
    return ReplicaStatus.of(source(), kind.mode(), position, head);
  }

  @Override
  public Map<String, String> initialProperties() {
    return Layouts.initialProperties(this);
  }

  @Override
  public TableMetadata wantedMetadata() {
    return layout().metadata();
  }

  @Override
  public Optional<Advance> next() {
    Table target = target();
    if (target == null || position.isEmpty()) {
      return head == null && (target == null || target.currentSnapshot() == null)
          ? Optional.empty()
          : load();
    }
    if (resyncs() || position.get().isAbandonedBy(source())) {
      return load();
    }
    Optional<Window> window = window(target);
    if (isOutdated(target) || (window.isPresent() && head == null)) {
      return load();
    }
    // The head must carry the marker, or a compaction and an expiry would erase it.
    if (window.isEmpty()
        && (!position.get().since().isEmpty()
            || !wantedMetadata().changes().isEmpty()
            || RowIds.areTooLow(TableHandle.metadata(target), kind.leastRowId(this)))) {
      window = Optional.of(new Window(head, head));
    }
    return window.map(next -> WindowUpdate.following(this, next));
  }

  @Override
  public Optional<Upkeep> upkeep() {
    Table target = target();
    // Upkeep has no marker, and Nessie would hide the snapshot that has.
    return target == null || needsLoad(target) || CatalogService.isInNessie(target)
        ? Optional.empty()
        : kind.upkeep(target, options());
  }

  MarkedKind kind() {
    return kind;
  }

  /** The source snapshot that the replica is to equal. */
  @Nullable Snapshot head() {
    return head;
  }

  public boolean resyncs() {
    return tables.resync();
  }

  /** The marker of a commit that makes the target equal to this snapshot. */
  public Marker marker(@Nullable Snapshot reached) {
    return new Marker(
        Position.uuid(source()),
        reached == null ? null : reached.snapshotId(),
        reached == null ? null : Snapshots.fingerprint(reached),
        schema.schemaId(),
        definition);
  }

  MarkedPair withTarget(Table later) {
    return new MarkedPair(kind, tables.withTarget(later), schema, head, position, definition);
  }

  private Layout layout() {
    if (layout == null) {
      layout = Layouts.of(this);
    }
    return layout;
  }

  private boolean needsLoad(Table target) {
    return position.isEmpty()
        || resyncs()
        || position.get().isAbandonedBy(source())
        || isOutdated(target);
  }

  private Optional<Advance> load() {
    return Optional.of(WindowUpdate.loading(this));
  }

  /** Whether the rows that the target holds are not those that it would get now. */
  private boolean isOutdated(Table target) {
    return layout().needsReload()
        || !definition.holdsSameRowsAs(position.orElseThrow().marker().definition())
        // The owner rolled the target back to data from before its present layout.
        || position.orElseThrow().carrier().sequenceNumber()
            < TableHandle.metadata(target).propertyAsLong(WindowUpdate.RELOADED_AT, 0)
        || kind.needsReload(this, layout());
  }

  private Optional<Window> window(Table target) {
    boolean skipCompactions = kind.compactsItsTarget() && !options().isOn(READ_COMPACTIONS);
    try {
      return new WindowChooser(kind.planner, MAX_COMMITS_PER_WINDOW, skipCompactions)
          .keepingAppendsApart()
          .next(source(), positionId(), head);
    } catch (PositionExpired e) {
      if (CatalogService.isInNessie(source())) {
        throw new Refusal(
            "%s equals snapshot %d of %s, which Nessie no longer shows. Run with %s to make it equal again",
            target.name(), e.snapshotId(), source().name(), RESYNC);
      }
      throw new Refusal(
          "%s equals snapshot %d of %s, which has expired. Run with %s to make it equal again, and with %s to keep this from happening",
          target.name(), e.snapshotId(), source().name(), RESYNC, PIN.as("NAME"));
    }
  }

  private static @Nullable Snapshot head(Table source, Options options) {
    String branch = options.get(BRANCH).orElse(SnapshotRef.MAIN_BRANCH);
    if (!branch.equals(SnapshotRef.MAIN_BRANCH) && !source.refs().containsKey(branch)) {
      throw new Refusal(
          "%s has no branch '%s'. Choose one of %s",
          source.name(), branch, new TreeSet<>(source.refs().keySet()));
    }
    Optional<Long> wanted = options.get(TO_SNAPSHOT);
    if (wanted.isEmpty()) {
      return Snapshots.head(source, branch);
    }
    Snapshot snapshot = source.snapshot(wanted.get());
    if (snapshot == null) {
      throw new Refusal(
          "%s has no snapshot %d. Give %s one that has not expired",
          source.name(), wanted.get(), TO_SNAPSHOT);
    }
    return snapshot;
  }
}
