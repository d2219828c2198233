package io.icewake.cli.internal.replicas;

import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.config.JobOptions;
import io.icewake.cli.internal.config.ListedReplication;
import io.icewake.cli.internal.config.TablePattern;
import io.icewake.cli.internal.replicate.TableNames;
import io.icewake.sink.internal.schedule.TablePair;
import io.icewake.sink.internal.schedule.TableSelection;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The replicas that a command is to look at: one, those of a pattern, or those that the config file
 * lists. Among many, a table that fails is reported and the others go on.
 */
public final class NamedReplicas {
  /** In place of an exit code, for a table that is passed over. */
  static final int NO_REPLICA = -1;

  private final Config config;
  private final List<Group> groups;
  private final boolean isOne;

  /** The source is null if only the replica was named. */
  public record Replica(@Nullable TableAddress source, TableAddress target) {}

  /** What a command does with each. */
  public interface Visitor {
    /** Returns its exit code. */
    int visit(Replica replica) throws IOException;

    /** One among many has failed. The name may be a pattern's. */
    void failed(String name, @Nullable Replica replica, String cause);
  }

  private record Group(String name, Hold catalogs, Supplier<List<Entry>> entries) {}

  private record Entry(String name, Supplier<Replica> replica) {}

  private NamedReplicas(Config config, List<Group> groups, boolean isOne) {
    this.config = config;
    this.groups = groups;
    this.isOne = isOne;
  }

  /** SOURCE and TARGET, TARGET alone, or nothing. */
  public static NamedReplicas of(Config config, List<String> typed, List<String> excluded) {
    Options flags = Options.by(Caller.FLAG).with(JobOptions.EXCLUDE, excluded);
    if (typed.size() > 2) {
      throw new Refusal(
          "Cannot use %d tables: put a pattern in quotes, so that the shell leaves it alone",
          typed.size());
    } else if (typed.size() == 1) {
      return targets(config, typed.get(0), excluded);
    }
    List<ListedReplication> listed =
        typed.isEmpty()
            ? config.replications(flags)
            : List.of(new ListedReplication(typed.get(0), typed.get(1), flags));
    if (listed.isEmpty()) {
      throw new Refusal(
          "Cannot tell the tables: name them, or list replications in the config file");
    }
    return new NamedReplicas(
        config,
        listed.stream()
            .map(each -> group(each.options().spelling(() -> TableNames.resolve(each, config))))
            .toList(),
        !typed.isEmpty() && config.pattern(typed.get(0)).isEmpty());
  }

  /** One table, or those that a pattern matches, with no source. */
  public static NamedReplicas targets(Config config, String typed, List<String> excluded) {
    Optional<TablePattern> pattern = config.pattern(typed);
    if (pattern.isEmpty() && !excluded.isEmpty()) {
      throw new Refusal(
          "Cannot use %s with one table: it needs a pattern, such as 'dr.shop.*'",
          JobOptions.EXCLUDE);
    }
    Supplier<List<TableAddress>> tables =
        () ->
            pattern
                .map(found -> found.tables(TableNames.exclusions(found, typed, excluded)))
                .orElseGet(() -> List.of(config.table(typed)));
    Group group =
        new Group(
            typed,
            pattern.map(found -> found.namespace().hold()).orElse(Hold.NONE),
            () ->
                tables.get().stream()
                    .map(
                        table ->
                            new Entry(table.name(), () -> new Replica(null, table.asTarget(null))))
                    .toList());
    return new NamedReplicas(config, List.of(group), pattern.isEmpty());
  }

  /** Whether one table was named, and not a pattern or a list that happens to have one. */
  public boolean isOne() {
    return isOne;
  }

  /** The exit code is 1 if that of any table is, and otherwise the highest. */
  public int visit(Visitor visitor) throws IOException {
    SortedSet<Integer> codes = new TreeSet<>();
    try {
      for (Group group : groups) {
        for (Entry entry : entries(group, visitor, codes)) {
          codes.add(visit(entry, visitor));
        }
      }
    } finally {
      groups.forEach(group -> group.catalogs.close());
    }
    if (codes.last() == NO_REPLICA) {
      throw new Refusal(
          "Cannot find a replica among %s. Name the standby, not the primary", groups.get(0).name);
    }
    return codes.contains(1) ? 1 : codes.last();
  }

  private List<Entry> entries(Group group, Visitor visitor, Set<Integer> codes) {
    try {
      List<Entry> entries = group.entries.get();
      if (entries.isEmpty()) {
        throw new Refusal("Cannot find a table that matches %s", group.name);
      }
      return entries;
    } catch (RuntimeException e) {
      if (groups.size() == 1) {
        throw e;
      }
      codes.add(report(visitor, group.name, null, e));
      return List.of();
    }
  }

  private int visit(Entry entry, Visitor visitor) throws IOException {
    Replica replica = null;
    try {
      replica = entry.replica.get();
      return visitor.visit(replica);
    } catch (IOException | RuntimeException e) {
      if (isOne || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      return report(visitor, replica == null ? entry.name : replica.target.name(), replica, e);
    }
  }

  private int report(Visitor visitor, String name, @Nullable Replica replica, Exception failure) {
    visitor.failed(name, replica, config.redact(config.explain(Faults.describe(failure))));
    return Faults.refusal(failure).isPresent() ? 2 : 3;
  }

  private static Group group(TableSelection tables) {
    Function<String, Replica> replica =
        listed -> {
          TablePair pair = tables.pair(listed);
          return new Replica(pair.source(), pair.target().asTarget(null));
        };
    return new Group(
        tables.name(),
        tables.hold(),
        () ->
            tables.list().stream()
                .map(name -> new Entry(name, () -> replica.apply(name)))
                .toList());
  }
}
