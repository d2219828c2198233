package io.icewake.sink.internal.catalog;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The renames that free a name in the target, and bring a replica there. */
final class RenamePlan {
  private static final Pattern PARKED = Pattern.compile(".*_icewake_[0-9a-f]{8}");

  private RenamePlan() {}

  record Move(TreePath from, TreePath to) {}

  /** A table that is in the way, and has nowhere to go. */
  static final class Blocked extends Exception {
    private static final long serialVersionUID = 1L;

    final transient TreePath by;

    private Blocked(TreePath by) {
      this.by = by;
    }
  }

  /**
   * @param replica where the one that is to get the name is now, if there is one
   * @param isTaken whether the target has a table of a name
   * @param destination the name that the source of a table of the target has now
   */
  static List<Move> toFill(
      TreePath name,
      @Nullable TreePath replica,
      Predicate<TreePath> isTaken,
      Function<TreePath, Optional<TreePath>> destination)
      throws Blocked {
    Deque<Move> moves = new ArrayDeque<>();
    Set<TreePath> passed = new HashSet<>();
    TreePath last = replica;
    for (TreePath at = name; isTaken.test(at); ) {
      if (at.equals(replica)) {
        // The names go round, so one table has to step aside.
        last = parked(at);
        moves.addFirst(new Move(at, last));
        break;
      }
      TreePath next = passed.add(at) ? destination.apply(at).orElse(null) : null;
      if (next == null) {
        throw new Blocked(at);
      }
      moves.addFirst(new Move(at, next));
      at = next;
    }
    if (last != null) {
      moves.addLast(new Move(last, name));
    }
    return List.copyOf(moves);
  }

  /** A free name beside this one. A replica that a crash leaves there is found by its uuid. */
  static TreePath parked(TreePath path) {
    return path.parent()
        .child(path.last() + "_icewake_" + UUID.randomUUID().toString().substring(0, 8));
  }

  static boolean isParked(TreePath path) {
    return PARKED.matcher(path.last()).matches();
  }
}
