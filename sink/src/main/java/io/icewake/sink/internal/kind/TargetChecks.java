package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;

import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.table.Locations;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.jspecify.annotations.Nullable;

/** Refuses a target that it would be wrong to write to. */
public final class TargetChecks {
  private static final Pattern HADOOP_VERSION = Pattern.compile("(.*)/metadata/v\\d+\\.[^/]*");

  private TargetChecks() {}

  /** Whoever removes the orphan files of the outer table would delete the inner one. */
  public static void checkApart(String source, String target) {
    if (source.startsWith(target + "/") || target.startsWith(source + "/")) {
      throw new Refusal(
          "Cannot replicate %s to %s: one lies inside the other. Choose a folder beside the source",
          source, target);
    }
  }

  public static void check(Table source, @Nullable Table target) {
    checkSupported(source);
    if (target == null) {
      return;
    }
    checkSupported(target);
    String uuid = TableHandle.metadata(source).uuid();
    if (source.location().equals(target.location())
        || (uuid != null && uuid.equals(TableHandle.metadata(target).uuid()))) {
      throw new Refusal(
          "The target %s is the source table, or a copy of its folder. Choose another target",
          target.name());
    }
    checkNotMoved(target);
  }

  /**
   * Whether the source was promoted from the target, and the target has not been promoted or made a
   * replica since. The target is then the old primary, which a mirror may take over.
   */
  public static boolean isFailback(Table source, Table target) {
    boolean hasNoRole =
        !target.properties().containsKey(Marker.SOURCE_UUID) && !wasPromotedFrom(target, source);
    return wasPromotedFrom(source, target)
        && (hasNoRole
            || Promotion.epoch(source.properties()) > Promotion.epoch(target.properties()));
  }

  private static boolean wasPromotedFrom(Table table, Table formerSource) {
    return Promotion.of(table.properties())
        .filter(promotion -> promotion.sourceUuid().equals(Position.uuid(formerSource)))
        .isPresent();
  }

  /** The target holds nothing but what its marker says, unless it is to be replaced. */
  static void checkData(
      Table target, Optional<Position> position, boolean resync, MarkedKind kind) {
    if (TableUtil.formatVersion(target) == 1) {
      throw new Refusal(
          "%s is a v1 table, which cannot hold deletes. Set its format-version to 2, or choose another target",
          target.name());
    }
    if (position.isEmpty() && Position.hasData(target)) {
      if (!target.properties().containsKey(Marker.SOURCE_UUID)) {
        throw new Refusal(
            "%s holds rows and is not a replica. Check the order of the tables, or choose a new or empty one as the target",
            target.name());
      }
      if (!resync) {
        throw new Refusal(
            "%s holds rows, but no snapshot of it has a replica's marker. Run with %s to make it equal to the source again",
            target.name(), RESYNC);
      }
    }
    Optional<Snapshot> foreign =
        resync ? Optional.empty() : position.flatMap(found -> found.foreignChange(target, kind));
    if (foreign.isPresent()) {
      throw new Refusal(
          "Something else changed the data of %s (%s, snapshot %d). Run with %s to make it equal to the source again",
          target.name(), foreign.get().operation(), foreign.get().snapshotId(), RESYNC);
    }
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

  /**
   * A copy of a table's folder still names the original's files, and would write and expire there.
   */
  public static void checkNotMoved(Table target) {
    Matcher version =
        HADOOP_VERSION.matcher(String.valueOf(TableHandle.metadata(target).metadataFileLocation()));
    if (version.matches() && !Locations.mayBeSame(version.group(1), target.location())) {
      throw new Refusal(
          "%s was copied or moved from %s, where its metadata still points. Use it there, or choose a new target",
          target.name(), target.location());
    }
  }
}
