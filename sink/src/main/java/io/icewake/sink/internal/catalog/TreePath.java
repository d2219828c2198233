package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.table.NamespaceAddress;
import io.icewake.sink.internal.table.TableAddress;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The name of a table, a view or a namespace, from the namespace of a pattern down. */
public record TreePath(List<String> levels) {
  static final TreePath ROOT = new TreePath(List.of());

  private static final Pattern LEVEL = Pattern.compile("`((?:[^`]|``)*)`|[^.`]+");

  public TreePath {
    levels = List.copyOf(levels);
  }

  /** The reverse of {@link #toString}. */
  static TreePath parse(String dotted) {
    return new TreePath(
        LEVEL
            .matcher(dotted)
            .results()
            .map(
                level -> level.group(1) == null ? level.group() : level.group(1).replace("``", "`"))
            .toList());
  }

  boolean isRoot() {
    return levels.isEmpty();
  }

  String last() {
    return levels.get(levels.size() - 1);
  }

  TreePath parent() {
    return new TreePath(levels.subList(0, levels.size() - 1));
  }

  TreePath child(String name) {
    return new TreePath(Stream.concat(levels.stream(), Stream.of(name)).toList());
  }

  boolean startsWith(TreePath other) {
    return Collections.indexOfSubList(levels, other.levels) == 0;
  }

  NamespaceAddress namespaceIn(NamespaceAddress root) {
    return isRoot() ? root : parent().namespaceIn(root).child(last());
  }

  TableAddress tableIn(NamespaceAddress root) {
    return parent().namespaceIn(root).table(last());
  }

  /** With dots, and with backquotes around a name that has a dot of its own. */
  @Override
  public String toString() {
    return levels.stream()
        .map(level -> level.matches("[^.`]+") ? level : "`" + level.replace("`", "``") + "`")
        .collect(Collectors.joining("."));
  }
}
