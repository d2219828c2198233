package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.table.CatalogNamespace;
import io.icewake.sink.internal.table.NamespaceAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One pass over the namespaces and views of a tree, which brings them up or says what would. */
public final class TreePass {
  private final PatternScope from;
  private final NamespaceAddress to;
  private final Placements placements;
  private final TreeListener listener;
  private final boolean writes;
  private final long since = System.nanoTime();
  private final Map<TreePath, Boolean> promoted = new HashMap<>();
  private final PatternScope.Contents contents;

  private TreePass(
      PatternScope from,
      NamespaceAddress to,
      Placements placements,
      TreeListener listener,
      boolean writes) {
    this.from = from;
    this.to = to;
    this.placements = placements;
    this.listener = listener;
    this.writes = writes;
    this.contents = from.list();
  }

  public static void apply(
      PatternScope from, NamespaceAddress to, Placements placements, TreeListener listener) {
    new TreePass(from, to, placements, listener, true).run();
  }

  /** Writes nothing. */
  public static void preview(
      PatternScope from, NamespaceAddress to, Placements placements, TreeListener listener) {
    new TreePass(from, to, placements, listener, false).run();
  }

  boolean writes() {
    return writes;
  }

  TreeListener listener() {
    return listener;
  }

  /** A warning about the whole tree. */
  void warn(String warning) {
    listener.warned(from.root().name(), warning);
  }

  /** Moves a renamed table's replica out of the way of a view. */
  boolean vacate(TreePath path, String name) {
    Consumer<Placement.Rename> done =
        rename -> {
          String names = rename.from() + " to " + rename.to();
          listener.changed(name, "rename " + names, "renamed " + names);
        };
    return placements.vacate(path, since, writes ? done : null);
  }

  Optional<String> locationInstead(TreePath path, String uuid) {
    return placements.locationInstead(path, uuid, since);
  }

  /**
   * Whether the target's namespace still follows: its tables tell, or those of the whole tree if it
   * has none. This loads them, so it is asked only before a write.
   */
  boolean mayWrite(TreePath namespace) {
    List<TreePath> own =
        contents.tables().stream().filter(table -> table.parent().equals(namespace)).toList();
    Optional<TreePath> table =
        (own.isEmpty() ? contents.tables() : own)
            .stream().filter(path -> promoted.computeIfAbsent(path, this::isPromoted)).findFirst();
    table.ifPresent(
        path ->
            warn(
                "%s has been promoted, so changes of the views and namespaces around it are not carried."
                    .formatted(path.tableIn(to).name())));
    return table.isEmpty();
  }

  /** Reports a failure, unless it is an outage, which the rest would meet too. */
  void attempt(String name, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException failure) {
      if (Thread.currentThread().isInterrupted() || Outages.isGeneral(failure)) {
        throw failure;
      }
      listener.failed(name, failure);
    }
  }

  private void run() {
    for (TreePath path : contents.namespaces()) {
      NamespaceAddress source = path.namespaceIn(from.root());
      if (!(source.isLocatedByName() && isPartOfATable(path))) {
        attempt(source.name(), () -> follow(path, source));
      }
    }
  }

  private void follow(TreePath path, NamespaceAddress source) {
    NamespaceAddress target = path.namespaceIn(to);
    Optional<String> flaw = target.flaw();
    if (flaw.isPresent()) {
      warn("Some namespaces are left out, with their views: %s.".formatted(flaw.get()));
      return;
    }
    new NamespaceCopy(this, path, source, target).follow();
    if (source instanceof CatalogNamespace views) {
      for (String view : CatalogViews.names(views).orElse(List.of())) {
        if (from.takes(path.child(view))) {
          ViewCopy copy = new ViewCopy(this, path.child(view), views, target);
          attempt(copy.name(), copy::follow);
        }
      }
    }
  }

  /** Among folders, a table that is being created or dropped looks like a namespace. */
  private boolean isPartOfATable(TreePath path) {
    return contents.namespaces().stream()
        .filter(folder -> folder.levels().size() > 1 && folder.last().matches("data|metadata"))
        .map(TreePath::parent)
        .filter(path::startsWith)
        .anyMatch(owner -> contents.tables().stream().noneMatch(table -> table.startsWith(owner)));
  }

  private boolean isPromoted(TreePath path) {
    try {
      Optional<TableIdentity> target =
          TableIdentity.of(path.tableIn(to)).filter(table -> table.promotedFrom() != null);
      return target.isPresent()
          && TableIdentity.of(from.table(path))
              .filter(
                  source -> target.get().kinshipTo(source, true) == TableIdentity.Kinship.FORMER)
              .isPresent();
    } catch (RuntimeException failure) {
      if (Outages.isGeneral(failure)) {
        throw failure;
      }
      return false; // The table's own loop reports it.
    }
  }
}
