package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.table.CatalogNamespace;
import io.icewake.sink.internal.table.NamespaceAddress;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;

/** What a pattern takes: some tables of one namespace, or with {@code **} its whole tree. */
public final class PatternScope {
  public static final String TREE = "**";

  /** Deeper than this, a link leads back into its own folder. */
  private static final int MAX_DEPTH = 32;

  private final NamespaceAddress root;
  private final String glob;
  private final List<String> excluded;
  private final List<Exclusion> exclusions;

  /** What a namespace holds now. A namespace comes before those in it. */
  public record Contents(List<TreePath> namespaces, List<TreePath> tables) {}

  public PatternScope(NamespaceAddress root, String glob, List<String> excluded) {
    this.root = root;
    this.glob = glob;
    this.excluded = excluded;
    List<String> levels =
        root instanceof CatalogNamespace
            ? TreePath.parse(root.name()).levels()
            : Exclusion.folders(root.name());
    this.exclusions = excluded.stream().map(each -> new Exclusion(each, levels)).toList();
  }

  public boolean isTree() {
    return glob.equals(TREE);
  }

  /**
   * Lists afresh.
   *
   * @throws Refusal if the namespace does not exist
   */
  public Contents list() {
    Contents found = new Contents(new ArrayList<>(), new ArrayList<>());
    collect(TreePath.ROOT, found, failure -> false);
    return found;
  }

  /** The tables, if the namespace exists, but for those in namespaces that we may not list. */
  List<TreePath> visibleTables() {
    Contents found = new Contents(new ArrayList<>(), new ArrayList<>());
    collect(
        TreePath.ROOT, found, failure -> failure instanceof Refusal || Outages.isDenial(failure));
    return found.tables;
  }

  /** The name of a table in a listing: its own, or in a tree its path. */
  public String listedName(TreePath table) {
    return isTree() ? table.toString() : table.last();
  }

  public TreePath path(String listed) {
    return isTree() ? TreePath.parse(listed) : TreePath.ROOT.child(listed);
  }

  public TableAddress table(TreePath path) {
    return path.tableIn(root);
  }

  NamespaceAddress root() {
    return root;
  }

  /** As deep as this one, in another namespace and with nothing left out. */
  PatternScope allOf(NamespaceAddress other) {
    return new PatternScope(other, isTree() ? TREE : "*", List.of());
  }

  /** Whether it takes a table or a view of that name. */
  boolean takes(TreePath path) {
    if (isTree()) {
      return exclusions.stream().noneMatch(exclusion -> exclusion.coversTable(path));
    }
    return FilenameUtils.wildcardMatch(path.last(), glob)
        && excluded.stream().noneMatch(each -> FilenameUtils.wildcardMatch(path.last(), each));
  }

  private void collect(TreePath path, Contents found, Predicate<RuntimeException> passed) {
    NamespaceAddress namespace = path.namespaceIn(root);
    if (path.levels().size() > MAX_DEPTH) {
      throw new Refusal(
          "Cannot list %s: it is over %d levels deep. Remove the link that leads in a circle, or exclude it",
          namespace.name(), MAX_DEPTH);
    }
    List<String> tables;
    List<String> children;
    try {
      tables = namespace.tableNames();
      children = isTree() ? namespace.namespaceNames() : List.of();
    } catch (RuntimeException failure) {
      // It may have been dropped since its parent was listed.
      if (passed.test(failure)
          || (failure instanceof Refusal && !path.isRoot() && !namespace.exists())) {
        return;
      }
      throw failure;
    }
    found.namespaces.add(path);
    tables.stream().map(path::child).filter(this::takes).forEach(found.tables::add);
    children.stream()
        .map(path::child)
        .filter(child -> exclusions.stream().noneMatch(each -> each.coversNamespace(child)))
        .forEach(child -> collect(child, found, passed));
  }
}
