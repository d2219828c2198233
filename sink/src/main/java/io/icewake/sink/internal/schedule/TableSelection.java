package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.catalog.PatternScope;
import io.icewake.sink.internal.catalog.Placements;
import io.icewake.sink.internal.table.NamespaceAddress;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Hold;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which tables a replication takes, and where to. */
public sealed interface TableSelection extends Serializable {
  /** The name for messages. */
  String name();

  /** The tables that there are now. */
  List<String> list();

  /** One of the listed tables. It may be refused on its own, for its name. It writes nothing. */
  TablePair pair(String listed);

  /** Keeps the catalogs of both sides open. */
  Hold hold();

  /** The same, with new targets created at the location, or for a pattern below it. */
  TableSelection withTargetsAt(@Nullable String location);

  record One(TablePair only) implements TableSelection {
    @Override
    public String name() {
      return only.source().name();
    }

    @Override
    public List<String> list() {
      return List.of(name());
    }

    @Override
    public TablePair pair(String listed) {
      return only;
    }

    @Override
    public Hold hold() {
      return Hold.all(List.of(only.source().hold(), only.target().hold()));
    }

    @Override
    public TableSelection withTargetsAt(@Nullable String location) {
      return new One(new TablePair(only.source(), only.target().asTarget(location)));
    }
  }

  /**
   * Those of a namespace whose names match a glob, or for {@code **} all in its tree. Each keeps
   * its name and its path in the other namespace.
   */
  final class Matching implements TableSelection {
    private static final long serialVersionUID = 1L;

    private final NamespaceAddress from;
    private final String glob;
    private final String[] excluded;
    private final NamespaceAddress to;
    private transient @Nullable Placements lookUps;
    private transient @Nullable Long listedNanos;

    public Matching(
        NamespaceAddress from, String glob, List<String> excluded, NamespaceAddress to) {
      this.from = from;
      this.glob = glob;
      this.excluded = excluded.toArray(String[]::new);
      this.to = to;
    }

    @Override
    public String name() {
      return from.name() + (from.name().contains("/") ? "/" : ".") + glob;
    }

    @Override
    public List<String> list() {
      synchronized (this) {
        listedNanos = System.nanoTime();
      }
      PatternScope scope = scope();
      return scope.list().tables().stream().map(scope::listedName).toList();
    }

    /** It loads the tables, to find a replica that has another name than its source. */
    @Override
    public TablePair pair(String listed) {
      Placements finder;
      long since;
      synchronized (this) {
        if (lookUps == null) {
          lookUps = new Placements(scope(), to, true, target -> false);
        }
        finder = lookUps;
        since = listedNanos == null ? System.nanoTime() : listedNanos;
      }
      return new TablePair(source(listed), finder.lookUp(listed, since));
    }

    @Override
    public Hold hold() {
      return Hold.all(List.of(from.hold(), to.hold()));
    }

    @Override
    public TableSelection withTargetsAt(@Nullable String location) {
      return new Matching(from, glob, List.of(excluded), to.asTarget(location));
    }

    PatternScope scope() {
      return new PatternScope(from, glob, List.of(excluded));
    }

    NamespaceAddress from() {
      return from;
    }

    NamespaceAddress to() {
      return to;
    }

    TableAddress source(String listed) {
      PatternScope scope = scope();
      return scope.table(scope.path(listed));
    }
  }
}
