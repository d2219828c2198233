package io.icewake.sink.internal.mirror;

import static io.icewake.sink.internal.options.ReplicaOptions.KEEP_DIVERGED_AS;

import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.kind.Marker;
import io.icewake.sink.internal.kind.PairState;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.kind.TargetChecks;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Refusal;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/**
 * On what terms a mirror may write to its target: as its follower, or in a failback as the old
 * primary that it takes over. Whatever the target has of its own must be saved first.
 *
 * @param marker the target's, if it follows this source already
 * @param divergence what only the target has
 * @param awaitsRescue whether that is still to be saved
 */
record Succession(
    MirrorPaths paths,
    Optional<MirrorMarker> marker,
    boolean isFailback,
    Optional<Divergence> divergence,
    boolean awaitsRescue) {

  static Succession of(PairState tables, TableMetadata base) {
    Table source = tables.source();
    Table target = tables.target();
    TableMetadata theirs = TableHandle.metadata(source);
    if (Mode.MIRROR.toString().equals(source.properties().get(Marker.MODE))
        && MirrorMarker.of(source).isEmpty()) {
      throw new Refusal(
          "Cannot mirror %s: it is a mirror whose first load is unfinished. Let that end first",
          source.name());
    }
    MirrorPaths fresh = new MirrorPaths(theirs.location(), base.location());
    if (target != null && TargetChecks.isFailback(source, target)) {
      Optional<MirrorMarker> standby = MirrorMarker.of(source);
      Optional<Divergence> divergence =
          Divergence.since(
              standby.map(MirrorMarker::source).orElse(HistoryPoint.START), theirs, base);
      return new Succession(
          standby.map(found -> found.paths().reversed()).orElse(fresh),
          Optional.empty(),
          true,
          divergence,
          divergence.isPresent()
              && !isSaved(
                  tables,
                  target,
                  divergence.get(),
                  "has commits that "
                      + source.name()
                      + " never got"
                      + (standby.isEmpty() ? " as such, since it was no mirror" : "")));
    }
    Optional<MirrorMarker> marker = Optional.ofNullable(target).flatMap(MirrorMarker::of);
    if (target == null || marker.isEmpty()) {
      if (target != null
          && (!base.snapshots().isEmpty()
              || Position.uuid(target).equals(source.properties().get(Marker.SOURCE_UUID)))) {
        throw new Refusal(
            "%s is in use and is not a mirror of %s. %s",
            target.name(),
            source.name(),
            source.properties().containsKey(Marker.SOURCE_UUID)
                ? "Check the order of the tables. To fail back, first promote the standby"
                : "Check the order of the tables, choose another target, or rename it in its catalog to free its name");
      }
      return new Succession(fresh, Optional.empty(), false, Optional.empty(), false);
    }
    Optional<Divergence> foreign = Divergence.ofMirror(marker.get(), theirs, base);
    Optional<Divergence> divergence = foreign.or(() -> Divergence.lostBy(theirs, base));
    return new Succession(
        marker.get().paths(),
        marker,
        false,
        divergence,
        divergence.isPresent()
            && !isSaved(
                tables,
                target,
                divergence.get(),
                foreign.isPresent()
                    ? "was changed by something else"
                    : "has commits that its source has lost, as by a restore"));
  }

  /** False if it is yet to be saved. Refuses if it will not be. */
  private static boolean isSaved(
      PairState tables, Table target, Divergence divergence, String what) {
    if (!tables.options().has(KEEP_DIVERGED_AS)) {
      throw new Refusal(
          "%s %s: %s. Stop its writers, and give %s to save its history as a table of its own first",
          target.name(), what, divergence.describe(), KEEP_DIVERGED_AS.as("TABLE"));
    }
    Table rescue = tables.rescue();
    if (rescue == null) {
      return false;
    }
    Optional<Promotion> promotion = Promotion.of(rescue.properties());
    String uuid = Position.uuid(target);
    if (promotion.isEmpty() && Position.followedBy(rescue).equals(Optional.of(uuid))) {
      return false;
    } else if (promotion.filter(found -> found.sourceUuid().equals(uuid)).isEmpty()
        || MirrorMarker.of(rescue)
            .filter(saved -> saved.source().isStill(TableHandle.metadata(target)))
            .isEmpty()) {
      throw new Refusal(
          "Cannot save %s as %s, which exists and does not hold its present history. Stop its writers, and give %s a new name",
          target.name(), rescue.name(), KEEP_DIVERGED_AS);
    }
    return true;
  }
}
