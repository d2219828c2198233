package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.catalog.PatternScope;
import io.icewake.sink.internal.catalog.Placements;
import io.icewake.sink.internal.catalog.TreeListener;
import io.icewake.sink.internal.catalog.TreePass;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.CatalogNamespace;
import io.icewake.source.internal.base.Refusal;
import java.util.List;

/** A pattern in one job: its tables, their replicas under any name, and its tree. */
final class PatternRun {
  private final ReplicationSpec spec;
  private final TableSelection.Matching pattern;
  private final PatternScope scope;
  private final Placements placements;

  PatternRun(ReplicationSpec spec, TableSelection.Matching pattern, List<ReplicationSpec> job) {
    this.spec = spec;
    this.pattern = pattern;
    this.scope = pattern.scope();
    this.placements =
        new Placements(
            scope,
            pattern.to(),
            Mode.MIRROR.isAsked(spec.options()),
            target -> job.stream().anyMatch(other -> writesInstead(other.tables(), target)));
  }

  ReplicationSpec spec() {
    return spec;
  }

  Placements placements() {
    return placements;
  }

  boolean isTree() {
    return scope.isTree();
  }

  /** The tables that there are now. A job that follows waits for the first. */
  List<String> list() {
    PatternScope.Contents contents = scope.list();
    // In a catalog, a namespace is worth a run by itself.
    boolean hasNamespace =
        isTree()
            && pattern.from() instanceof CatalogNamespace
            && (contents.namespaces().size() > 1 || pattern.from().keepsProperties());
    if (contents.tables().isEmpty() && !hasNamespace && spec.once()) {
      throw new Refusal("Cannot find a table that matches %s and is not excluded", pattern.name());
    }
    List<String> listed = contents.tables().stream().map(scope::listedName).toList();
    placements.listed(listed);
    return listed;
  }

  /** The table and the target of its name, with no request. The name may be refused. */
  TablePair byName(String listed) {
    return new TablePair(scope.table(scope.path(listed)), placements.namesake(listed));
  }

  /** Tells apart the targets {@code a.`b.c`} and {@code `a.b`.c}, whose names read the same. */
  String claimKey(String listed) {
    return isTree() && listed.contains("`") && pattern.to() instanceof CatalogNamespace
        ? pattern.to().name() + "." + listed
        : placements.namesake(listed).name();
  }

  void applyTree(TreeListener listener) {
    TreePass.apply(scope, pattern.to(), placements, listener);
  }

  void previewTree(TreeListener listener) {
    TreePass.preview(scope, pattern.to(), placements, listener);
  }

  /** A second replica of a table may lie inside this pattern's target, and must stay there. */
  private boolean writesInstead(TableSelection other, String target) {
    if (other instanceof TableSelection.Matching matching) {
      String root = matching.to().name();
      return root.length() > pattern.to().name().length()
          && (target.startsWith(root + ".") || target.startsWith(root + "/"));
    }
    return other instanceof TableSelection.One one && one.only().target().name().equals(target);
  }
}
