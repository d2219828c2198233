package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.catalog.RenamePlan.Blocked;
import io.icewake.sink.internal.catalog.RenamePlan.Move;
import io.icewake.sink.internal.catalog.TableIdentity.Kinship;
import io.icewake.sink.internal.table.NamespaceAddress;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the replica of each table of a pattern by its uuid, and renames it after its source.
 *
 * <p>A replica under its source's name costs two loads and no lock. Only for another table are the
 * target's tables looked through. Nothing is remembered that the tables do not say themselves, so a
 * row of renames may be cut off anywhere.
 *
 * <p>Each {@code since} is a {@link System#nanoTime}: what was learned before it is not relied on.
 */
public final class Placements {
  private final PatternScope from;
  private final TargetTree to;
  private final boolean failsBack;
  private final Predicate<String> isOfAnother;
  private final Census sources;
  private final Census targets;
  private final Set<String> orphans = new HashSet<>();
  private volatile Set<TreePath> listed = Set.of();

  /**
   * @param failsBack whether the table that a source was promoted from counts as its replica
   * @param isOfAnother whether another replication writes the target of that full name
   */
  public Placements(
      PatternScope from, NamespaceAddress to, boolean failsBack, Predicate<String> isOfAnother) {
    this.from = from;
    this.to = new TargetTree(from, to);
    this.failsBack = failsBack;
    this.isOfAnother = isOfAnother;
    this.sources = new Census(from, table -> false);
    this.targets = this.to.census();
  }

  /** Tells the names that the source has now. */
  public void listed(List<String> names) {
    listed = names.stream().map(from::path).collect(Collectors.toSet());
  }

  /** The table under the source's own name, unless the target cannot have that name. */
  public TableAddress namesake(String name) {
    return to.table(from.path(name));
  }

  /** For a reader: the replica under any name, promoted or not, and otherwise the namesake. */
  public TableAddress lookUp(String name, long since) {
    TreePath path = from.path(name);
    TableIdentity source = TableIdentity.of(from.table(path)).orElse(null);
    if (source == null || isKin(TableIdentity.of(to.table(path)), source)) {
      return to.table(path);
    }
    synchronized (this) {
      targets.updateTo(since);
      return to.table(
          replicaOf(source, path, Kinship.REPLICA)
              .or(() -> replicaOf(source, path, Kinship.FORMER))
              .orElse(path));
    }
  }

  /** Says what {@link #settle} would do, and writes nothing. */
  public Placement plan(String name, long since) {
    return place(from.path(name), since, null);
  }

  /** Makes the renames after which the table can be replicated, and tells each. */
  public Placement settle(String name, long since, Consumer<Placement.Rename> done) {
    return place(from.path(name), since, done);
  }

  /**
   * Frees a name that a view has taken from a renamed table, if that can be done.
   *
   * @param done null to rename nothing
   */
  synchronized boolean vacate(
      TreePath path, long since, @Nullable Consumer<Placement.Rename> done) {
    try {
      targets.updateTo(since);
      List<Move> moves = movesTo(path, null, since);
      return done == null || (to.canRename() && to.rename(moves, done));
    } catch (Blocked e) {
      return false;
    }
  }

  /** Another location for something new, if a renamed replica still has the usual one. */
  synchronized Optional<String> locationInstead(TreePath path, String uuid, long since) {
    return to.locationInstead(path, uuid, since);
  }

  private Placement place(TreePath path, long since, @Nullable Consumer<Placement.Rename> done) {
    TableAddress namesake = to.table(path);
    TableIdentity source = TableIdentity.of(from.table(path)).orElse(null);
    if (source == null) {
      return Placement.at(namesake, null);
    }
    Optional<String> flaw = to.flawOf(path);
    Optional<TableIdentity> found =
        flaw.isPresent() ? Optional.empty() : TableIdentity.of(namesake);
    if (isKin(found, source)) {
      return Placement.at(namesake, source.uuid());
    } else if (found.isEmpty() && flaw.isEmpty()) {
      to.checkNoViewAt(path);
    }
    synchronized (this) {
      targets.updateTo(since);
      // The loop of another table may have made the renames meanwhile.
      if (flaw.isEmpty() && (found.isPresent() || targets.tables().containsKey(path))) {
        found = targets.reload(path);
      }
      if (isKin(found, source)) {
        return Placement.at(namesake, source.uuid());
      }
      Optional<TreePath> replica = replicaOf(source, path, Kinship.REPLICA);
      if (replica.isPresent()) {
        return follow(path, source, replica.get(), since, done);
      } else if (flaw.isPresent()) {
        throw new Refusal(
            "Cannot create %s: %s. Exclude the table, or replicate it to another namespace",
            namesake.name(), flaw.get());
      }
      targets.requireAnswers(other -> !listed.contains(other) && mayMove(other));
      if (found.isEmpty() && isFailedOver(since)) {
        throw new Refusal(
            "Cannot create %s: all replicas around it have been promoted. To copy the table even so, replicate it on its own",
            namesake.name());
      }
      if (done != null) {
        to.prepare(path.parent());
      }
      return found.isPresent() ? displace(path, source, since, done) : anew(path, source, since);
    }
  }

  /** Whether the target has tables that were promoted from this source, and no replica is left. */
  private boolean isFailedOver(long since) {
    if (targets.find(TableIdentity::isReplica).stream()
        .anyMatch(path -> targets.reload(path).filter(TableIdentity::isReplica).isPresent())) {
      return false;
    }
    List<TableIdentity> promoted =
        targets.tables().values().stream().filter(table -> table.promotedFrom() != null).toList();
    if (promoted.isEmpty()) {
      return false;
    }
    sources.updateTo(since);
    return promoted.stream()
        .anyMatch(
            table ->
                !sources.find(source -> table.kinshipTo(source, true) == Kinship.FORMER).isEmpty());
  }

  /** The table has a replica under another name. */
  private Placement follow(
      TreePath path,
      TableIdentity source,
      TreePath replica,
      long since,
      @Nullable Consumer<Placement.Rename> done) {
    TableAddress current = to.table(replica);
    Optional<String> obstacle = to.flawOf(path);
    if (obstacle.isEmpty() && to.canRename()) {
      List<Move> moves = required(path, replica, since);
      if (done == null || to.rename(moves, done)) {
        return new Placement(to.table(path), current, source.uuid(), shown(moves), null);
      }
    }
    return new Placement(
        current,
        current,
        source.uuid(),
        List.of(),
        "The table was renamed. Its replica keeps the name %s, since %s."
            .formatted(current.name(), obstacle.orElse("the target cannot rename tables")));
  }

  /** The table has no replica, and its name is taken. */
  private Placement displace(
      TreePath path, TableIdentity source, long since, @Nullable Consumer<Placement.Rename> done) {
    Optional<TreePath> owner = ownerOf(path, since);
    if (owner.isEmpty()) {
      // The replicator takes an empty table, and says why it takes no other.
      return Placement.at(to.table(path), source.uuid());
    }
    if (to.canRename() && to.flawOf(owner.get()).isEmpty()) {
      List<Move> moves = required(path, null, since);
      if (done == null || to.rename(moves, done)) {
        TableAddress target = anew(path, source, since).target();
        TableAddress free = to.table(RenamePlan.parked(path), target.askedLocation());
        return new Placement(target, free, source.uuid(), shown(moves), null);
      }
    }
    throw new Refusal(
        "%s is the replica of %s, which had this name before, and the target cannot rename it. Exclude the new table, and replicate it on its own to another name",
        to.table(path).name(), from.table(owner.get()).name());
  }

  private Placement anew(TreePath path, TableIdentity source, long since) {
    return Placement.at(to.table(path, locationInstead(path, source.uuid(), since)), source.uuid());
  }

  private Optional<TreePath> replicaOf(TableIdentity source, TreePath path, Kinship wanted) {
    Predicate<TableIdentity> matches = table -> kinship(table, source) == wanted;
    List<TreePath> replicas =
        targets.find(matches).stream()
            .filter(other -> !other.equals(path) && mayMove(other))
            .filter(other -> targets.reload(other).filter(matches).isPresent())
            .filter(other -> !isAtHome(other))
            .toList();
    if (replicas.size() > 1) {
      throw new Refusal(
          "Cannot tell which replica of %s to follow: %s and %s both have its uuid. Exclude one of these names",
          from.table(path).name(),
          to.table(replicas.get(0)).name(),
          to.table(replicas.get(1)).name());
    }
    return replicas.stream().findFirst();
  }

  /** A table that was registered twice has one uuid under two names, and a replica for each. */
  private boolean isAtHome(TreePath target) {
    return TableIdentity.of(from.table(target))
        .filter(source -> isKin(Optional.ofNullable(targets.tables().get(target)), source))
        .isPresent();
  }

  /** The name that the source of this table of the target has now. */
  private Optional<TreePath> ownerOf(TreePath target, long since) {
    TableIdentity table = targets.tables().get(target);
    if (table == null
        || !(table.isReplica() || failsBack)
        || !mayMove(target)
        || orphans.contains(table.uuid())) {
      return Optional.empty();
    }
    sources.updateTo(since);
    Optional<TreePath> owner =
        sources.find(source -> kinship(table, source) == Kinship.REPLICA).stream().findFirst();
    if (owner.isEmpty()) {
      sources.requireAnswers(any -> true);
      // Or each retry would load all sources. One that comes back finds its replica by itself.
      orphans.add(table.uuid());
    }
    return owner;
  }

  private List<Move> movesTo(TreePath path, @Nullable TreePath replica, long since) throws Blocked {
    return RenamePlan.toFill(
        path,
        replica,
        name -> targets.reload(name).isPresent(),
        name -> ownerOf(name, since).filter(owner -> to.flawOf(owner).isEmpty()));
  }

  private List<Move> required(TreePath path, @Nullable TreePath replica, long since) {
    try {
      return movesTo(path, replica, since);
    } catch (Blocked blocked) {
      throw new Refusal(
          "Cannot follow a rename to %s: %s is in the way, and is not the replica of a table that the source has now. Give it another name in its catalog, which keeps its data",
          from.table(path).name(), to.table(blocked.by).name());
    }
  }

  private boolean mayMove(TreePath target) {
    return (from.takes(target) || RenamePlan.isParked(target))
        && !isOfAnother.test(to.table(target).name());
  }

  private boolean isKin(Optional<TableIdentity> target, TableIdentity source) {
    return target.isPresent() && kinship(target.get(), source) != Kinship.NONE;
  }

  private Kinship kinship(TableIdentity target, TableIdentity source) {
    return target.kinshipTo(source, failsBack);
  }

  private List<Placement.Rename> shown(List<Move> moves) {
    return moves.stream().map(to::shown).toList();
  }
}
