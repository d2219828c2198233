package io.icewake.sink.internal.catalog;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.FilenameUtils;

/**
 * One glob of {@code --exclude} in a tree. It is a table's name in any namespace, or a path. A path
 * takes along everything below it.
 */
final class Exclusion {
  private final String glob;
  private final List<List<String>> readings = new ArrayList<>();

  /**
   * @param root the levels of the pattern's own namespace, with which a path may begin
   */
  Exclusion(String glob, List<String> root) {
    this.glob = glob;
    for (List<String> levels : List.of(TreePath.parse(glob).levels(), folders(glob))) {
      readings.add(levels);
      for (int start = 0; start < root.size(); start++) {
        addBelow(root.subList(start, root.size()), levels);
      }
    }
  }

  static List<String> folders(String path) {
    return Arrays.stream(path.split("/", -1)).filter(level -> !level.isEmpty()).toList();
  }

  boolean coversTable(TreePath table) {
    return FilenameUtils.wildcardMatch(table.last(), glob)
        || readings.stream().anyMatch(levels -> beginsWith(table.levels(), levels));
  }

  /** Whoever leaves out all that is in a namespace does not want it empty either. */
  boolean coversNamespace(TreePath namespace) {
    return readings.stream()
        .map(
            levels ->
                levels.size() > 1 && levels.get(levels.size() - 1).matches("\\*+")
                    ? levels.subList(0, levels.size() - 1)
                    : levels)
        .anyMatch(levels -> beginsWith(namespace.levels(), levels));
  }

  private void addBelow(List<String> root, List<String> levels) {
    if (levels.isEmpty() || !levels.get(0).equals(root.get(0))) {
      return;
    }
    int shared = 1;
    while (shared < Math.min(root.size(), levels.size())
        && !levels.get(shared).equals(PatternScope.TREE)) {
      if (!FilenameUtils.wildcardMatch(root.get(shared), levels.get(shared))) {
        return;
      }
      shared++;
    }
    readings.add(levels.subList(shared, levels.size()));
  }

  private static boolean beginsWith(List<String> path, List<String> globs) {
    if (path.isEmpty() || globs.isEmpty()) {
      return false;
    }
    List<String> below = path.subList(1, path.size());
    List<String> rest = globs.subList(1, globs.size());
    if (globs.get(0).equals(PatternScope.TREE)) {
      return rest.isEmpty() || beginsWith(path, rest) || beginsWith(below, globs);
    }
    return FilenameUtils.wildcardMatch(path.get(0), globs.get(0))
        && (rest.isEmpty() || beginsWith(below, rest));
  }
}
