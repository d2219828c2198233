package io.icewake.cli.internal.replicate;

import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.config.TablePattern;
import io.icewake.sink.internal.job.TablePair;
import io.icewake.sink.internal.job.Tables;
import io.icewake.sink.internal.table.NamespaceAddress;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** SOURCE and TARGET: two tables, or a pattern and a namespace. */
public final class TableArguments {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "SOURCE",
      description =
          "A table's folder, catalog.namespace.table, or a pattern such as 'prod.shop.*'.")
  @Nullable String source;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TARGET",
      description = "The replica; for a pattern, a namespace or a folder.")
  @Nullable String target;

  @Parameters(index = "2..*", hidden = true)
  List<String> extra = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "GLOB",
      description = "Leave these tables out of a pattern, as in 'tmp_*,audit'.")
  @Nullable List<String> exclude;

  public boolean isEmpty() {
    return source == null;
  }

  public Tables resolve(Config config) {
    if (source == null || target == null || source.isBlank() || target.isBlank()) {
      throw new Refusal("Cannot tell the tables: give both SOURCE and TARGET");
    }
    if (!extra.isEmpty()) {
      throw new Refusal(
          "Cannot use %d tables: give one SOURCE and one TARGET, and put a pattern or a value with spaces in quotes",
          extra.size() + 2);
    }
    Optional<TablePattern> pattern = config.pattern(source);
    Optional<TablePattern> targets = config.pattern(target);
    if (targets.isPresent() && !(pattern.isPresent() && targets.get().glob().equals("*"))) {
      throw new Refusal(
          "Cannot replicate into the pattern %s: name a table or a namespace", target);
    }
    if (pattern.isPresent()) {
      return matching(
          pattern.get(),
          targets.isPresent() ? targets.get().namespace() : config.namespace(target),
          source);
    }
    if (exclude != null) {
      throw new Refusal(
          "Cannot use --exclude with one table: it needs a pattern, such as 'prod.shop.*'");
    }
    return new Tables.One(new TablePair(config.table(source), config.table(target)));
  }

  private Tables matching(TablePattern pattern, NamespaceAddress into, String typed) {
    if (pattern.namespace().name().equals(into.name())) {
      throw new Refusal("Cannot replicate %s into itself: name another namespace", into.name());
    }
    String namespace = typed.substring(0, typed.lastIndexOf(pattern.glob())).strip();
    List<String> excluded =
        ReplicaArguments.names("--exclude", exclude).stream()
            .map(glob -> unqualified(glob, namespace))
            .toList();
    return new Tables.Matching(pattern.namespace(), pattern.glob(), excluded, into);
  }

  /** People also write {@code prod.shop.tmp_*} and {@code shop.tmp_*} for {@code tmp_*}. */
  private static String unqualified(String glob, String namespace) {
    int name = glob.lastIndexOf(namespace.endsWith("/") ? '/' : '.') + 1;
    return namespace.endsWith(glob.substring(0, name)) ? glob.substring(name) : glob;
  }
}
