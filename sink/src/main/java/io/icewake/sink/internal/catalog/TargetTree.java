package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.table.CatalogNamespace;
import io.icewake.sink.internal.table.NamespaceAddress;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.table.Locations;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.util.LocationUtil;

/** The target of a pattern: its tables, and what its catalog lets be done to them. */
final class TargetTree {
  private final NamespaceAddress root;
  private final NamespaceAddress source;
  private final boolean isTree;
  private final Set<TreePath> prepared = new HashSet<>();
  private final Census census;
  private boolean renamesRejected;

  TargetTree(PatternScope from, NamespaceAddress root) {
    this.root = root;
    this.source = from.root();
    this.isTree = from.isTree();
    this.census = new Census(from.allOf(root), TableIdentity::isReplica);
  }

  Census census() {
    return census;
  }

  TableAddress table(TreePath path) {
    return path.tableIn(root);
  }

  /** The same, to be created at the location if there is one. */
  TableAddress table(TreePath path, Optional<String> location) {
    return location
        .flatMap(folder -> inCatalog(path).map(in -> in.tableAt(path.last(), folder)))
        .orElseGet(() -> table(path));
  }

  /** Why no table can have this name, as a clause. */
  Optional<String> flawOf(TreePath path) {
    return isTree ? path.parent().namespaceIn(root).flawFor(path.last()) : Optional.empty();
  }

  void checkNoViewAt(TreePath path) {
    if (isTree && inCatalog(path).filter(in -> CatalogViews.exists(in, path.last())).isPresent()) {
      throw new Refusal(
          "Cannot make the table %s: a view has that name. Rename the view, or exclude the table",
          table(path).name());
    }
  }

  /**
   * Creates a namespace of a tree before a table would create it bare, since an older Hive takes a
   * comment only then.
   */
  void prepare(TreePath namespace) {
    if (!isTree || root.isLocatedByName() || prepared.contains(namespace)) {
      return;
    }
    NamespaceAddress target = namespace.namespaceIn(root);
    if (!target.exists()) {
      if (!namespace.isRoot()) {
        prepare(namespace.parent());
      }
      target.create(PropertyMerge.carried(namespace.namespaceIn(source).properties()));
    }
    prepared.add(namespace);
  }

  boolean canRename() {
    return !renamesRejected && !root.isLocatedByName();
  }

  /** False if the catalog turns out to rename nothing. */
  boolean rename(List<RenamePlan.Move> moves, Consumer<Placement.Rename> done) {
    for (RenamePlan.Move move : moves) {
      prepare(move.to().parent());
      CatalogNamespace from = inCatalog(move.from()).orElseThrow();
      if (!from.rename(move.from().last(), inCatalog(move.to()).orElseThrow(), move.to().last())) {
        renamesRejected = true;
        return false;
      }
      census.renamed(move.from(), move.to());
      done.accept(shown(move));
    }
    return true;
  }

  Placement.Rename shown(RenamePlan.Move move) {
    return new Placement.Rename(table(move.from()).name(), table(move.to()).name());
  }

  /** Another location for something new, if a renamed replica still has the usual one. */
  Optional<String> locationInstead(TreePath path, String uuid, long since) {
    if (!canRename()) {
      return Optional.empty();
    }
    census.updateTo(since);
    String folder = "/" + path.last().toLowerCase(Locale.ROOT);
    List<String> suspects =
        census.tables().values().stream()
            .map(table -> LocationUtil.stripTrailingSlash(table.location()))
            .filter(location -> location.toLowerCase(Locale.ROOT).endsWith(folder))
            .toList();
    if (suspects.isEmpty()) {
      return Optional.empty();
    }
    return inCatalog(path)
        .flatMap(in -> in.usualLocation(path.last()))
        .filter(usual -> suspects.stream().anyMatch(taken -> Locations.mayBeSame(taken, usual)))
        .map(usual -> usual + "-" + SyncMark.hash(uuid));
  }

  private Optional<CatalogNamespace> inCatalog(TreePath table) {
    return table.parent().namespaceIn(root) instanceof CatalogNamespace namespace
        ? Optional.of(namespace)
        : Optional.empty();
  }
}
