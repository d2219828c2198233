package io.icewake.sink.internal.catalog;

import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Outage;
import io.icewake.source.internal.base.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The identities of all tables of one side. One thread uses it at a time. */
final class Census {
  private static final int AT_ONCE = 8;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final PatternScope scope;
  private final Predicate<TableIdentity> lasting;
  private final Map<TreePath, TableIdentity> tables = new LinkedHashMap<>();
  private final Map<TreePath, CompletableFuture<Optional<TableIdentity>>> hanging = new HashMap<>();
  private final Set<TreePath> unreachable = new HashSet<>();
  private @Nullable Long takenNanos;

  /**
   * @param lasting the identities that need no second load while their name is listed
   */
  Census(PatternScope scope, Predicate<TableIdentity> lasting) {
    this.scope = scope;
    this.lasting = lasting;
  }

  /** Takes it again, unless that was begun after this {@link System#nanoTime}. */
  void updateTo(long nanos) {
    if (takenNanos != null && takenNanos - nanos > 0) {
      return;
    }
    long start = System.nanoTime();
    List<TreePath> listed = scope.visibleTables();
    tables.keySet().retainAll(new HashSet<>(listed));
    tables.values().removeIf(lasting.negate());
    hanging.values().removeIf(CompletableFuture::isDone);
    unreachable.clear();
    List<TreePath> unknown = listed.stream().filter(path -> !tables.containsKey(path)).toList();
    for (int first = 0; first < unknown.size(); first += AT_ONCE) {
      load(unknown.subList(first, Math.min(first + AT_ONCE, unknown.size())));
    }
    takenNanos = start;
  }

  Map<TreePath, TableIdentity> tables() {
    return Collections.unmodifiableMap(tables);
  }

  List<TreePath> find(Predicate<TableIdentity> wanted) {
    return tables.entrySet().stream()
        .filter(table -> wanted.test(table.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The table as it is now. */
  Optional<TableIdentity> reload(TreePath path) {
    Optional<TableIdentity> found = TableIdentity.of(scope.table(path));
    found.ifPresentOrElse(table -> put(path, table), () -> tables.remove(path));
    return found;
  }

  void renamed(TreePath from, TreePath to) {
    TableIdentity moved = tables.remove(from);
    if (moved != null) {
      put(to, moved);
    }
  }

  /** That nothing was found means nothing while one of these did not answer. */
  void requireAnswers(Predicate<TreePath> needed) {
    Optional<TreePath> silent = unreachable.stream().filter(needed).findFirst();
    if (silent.isPresent()) {
      throw new Outage(
          "Cannot tell whether the table was renamed: %s does not answer"
              .formatted(scope.table(silent.get()).name()));
    }
  }

  /** Hive lists a name in lower case and answers to any, so one table may turn up under two. */
  private void put(TreePath path, TableIdentity table) {
    tables.values().removeIf(table::equals);
    tables.put(path, table);
  }

  private void load(List<TreePath> paths) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Map<TreePath, CompletableFuture<Optional<TableIdentity>>> loads = new LinkedHashMap<>();
    for (TreePath path : paths) {
      if (hanging.containsKey(path)) {
        unreachable.add(path);
      } else {
        loads.put(
            path,
            CompletableFuture.supplyAsync(() -> TableIdentity.of(scope.table(path)), Threads.io()));
      }
    }
    loads.forEach((path, load) -> await(path, load, deadline));
  }

  private void await(
      TreePath path, CompletableFuture<Optional<TableIdentity>> load, long deadline) {
    try {
      load.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
          .ifPresent(table -> tables.put(path, table));
    } catch (TimeoutException e) {
      hanging.put(path, load);
      unreachable.add(path);
    } catch (ExecutionException e) {
      // A table that is broken, or not ours to read, must not keep all new tables waiting for ever.
      if (Outages.isGeneral(e)) {
        unreachable.add(path);
      }
    } catch (InterruptedException e) {
      throw Faults.stopped();
    }
  }
}
