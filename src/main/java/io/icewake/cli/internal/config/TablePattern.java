package io.icewake.cli.internal.config;

import io.icewake.sink.internal.catalog.PatternScope;
import io.icewake.sink.internal.table.NamespaceAddress;
import io.icewake.sink.internal.table.TableAddress;
import java.util.List;

/**
 * Those tables of a namespace whose names match a glob, in which * and ? are wildcards. The glob **
 * takes all tables, also of the namespaces below.
 */
public record TablePattern(NamespaceAddress namespace, String glob) {
  public boolean isTree() {
    return glob.equals(PatternScope.TREE);
  }

  /** Lists the tables that match now. */
  public List<TableAddress> tables(List<String> excluded) {
    PatternScope scope = new PatternScope(namespace, glob, excluded);
    return scope.list().tables().stream().map(scope::table).toList();
  }
}
