package io.icewake.sink.internal.replica;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.Snapshots;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * One consistent look at a source and its target, checked against the options. Making one writes
 * nothing; whatever cannot be replicated is refused here.
 *
 * @param target null if it does not exist yet
 * @param schema the source's columns that the replica is to show
 * @param head the source snapshot that the replica is to equal
 * @param resync whether the next commit is to replace whatever the target holds
 */
record Survey(
    Table source,
    @Nullable Table target,
    ModeChoice mode,
    Schema schema,
    @Nullable Snapshot head,
    Optional<Position> position,
    Definition definition,
    boolean resync) {
  static Survey of(Table source, @Nullable Table target, ReplicaOptions options, boolean resync) {
    checkSupported(source);
    Optional<Position> position = target == null ? Optional.empty() : Position.find(target);
    Optional<Definition> stored = position.map(found -> found.marker().definition());
    Optional<Mode> made =
        target == null
            ? Optional.empty()
            : stored.map(Definition::mode).or(() -> Marker.mode(target.properties()));
    if (target != null) {
      checkSupported(target);
      TargetChecks.check(source, target, position, resync);
    }
    ModeChoice mode = ModeChoice.of(options, made, target != null);
    if (target != null && made.isPresent() && made.get() != mode.mode()) {
      throw new Refusal(
          "%s is a %s-mode replica, but %s. Use the options that made it, or choose another target",
          target.name(), made.get(), mode.reason());
    }
    Snapshot head = head(source, options);
    Schema schema =
        options.toSnapshotId() == null
            ? source.schema()
            : SnapshotUtil.schemaFor(source, options.toSnapshotId().longValue());
    Definition definition =
        new Definitions(options, schema, stored.orElse(null)).resolve(mode.mode());
    Optional<String> forgotten = stored.flatMap(old -> old.optionLeftOutOf(options));
    if (target != null && forgotten.isPresent()) {
      throw new Refusal("%s was made with %s", target.name(), forgotten.get());
    }
    Optional<String> difference = stored.flatMap(definition::optionDifferingFrom);
    if (target != null && difference.isPresent() && !resync) {
      throw new Refusal(
          "%s was made with other options (%s). Use the same ones, or add --resync to rebuild it",
          target.name(), difference.get());
    }
    return new Survey(source, target, mode, schema, head, position, definition, resync);
  }

  /** Whether the source has rolled back past the position, so that no difference leads on. */
  boolean isAbandoned() {
    return position.filter(found -> found.isAbandonedBy(source)).isPresent();
  }

  Survey withTarget(Table later) {
    return new Survey(source, later, mode, schema, head, position, definition, resync);
  }

  /** The source snapshot that the replica equals. */
  @Nullable Long positionId() {
    return position.map(found -> found.marker().snapshotId()).orElse(null);
  }

  private static @Nullable Snapshot head(Table source, ReplicaOptions options) {
    String branch = Objects.requireNonNullElse(options.branch(), SnapshotRef.MAIN_BRANCH);
    if (!branch.equals(SnapshotRef.MAIN_BRANCH) && !source.refs().containsKey(branch)) {
      throw new Refusal(
          "%s has no branch '%s'. Choose one of %s",
          source.name(), branch, new TreeSet<>(source.refs().keySet()));
    }
    if (options.toSnapshotId() == null) {
      return Snapshots.head(source, branch);
    }
    Snapshot snapshot = source.snapshot(options.toSnapshotId());
    if (snapshot == null) {
      throw new Refusal(
          "%s has no snapshot %d. Give --to-snapshot one that has not expired",
          source.name(), options.toSnapshotId());
    }
    return snapshot;
  }

  private static void checkSupported(Table table) {
    TableMetadata metadata = TableHandle.metadata(table);
    if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
        || !metadata.encryptionKeys().isEmpty()) {
      throw new Refusal(
          "%s is encrypted, and encrypted tables are not supported. Use a table without encryption.key-id",
          table.name());
    }
    if (metadata.formatVersion() > Layouts.NEWEST_FORMAT) {
      throw new Refusal(
          "%s is a v%d table. Use one of format version 1 to 3",
          table.name(), metadata.formatVersion());
    }
  }
}
