package io.icewake.cli.internal.replicate;

import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.config.JobOptions;
import io.icewake.cli.internal.config.ListedReplication;
import io.icewake.cli.internal.config.TablePattern;
import io.icewake.cli.internal.config.TreePlace;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.schedule.TablePair;
import io.icewake.sink.internal.schedule.TableSelection;
import io.icewake.sink.internal.table.NamespaceAddress;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.util.List;
import java.util.Optional;

/** SOURCE and TARGET: two tables, or a pattern and a namespace. */
public final class TableNames {
  private TableNames() {}

  /** Makes no request, and writes nothing. */
  public static TableSelection resolve(ListedReplication asked, Config config) {
    String source = asked.source();
    String target = asked.target();
    List<String> exclude = asked.options().get(JobOptions.EXCLUDE).orElse(List.of());
    if (source.isBlank() || target.isBlank()) {
      throw new Refusal("Cannot tell the tables: give both SOURCE and TARGET");
    }
    Optional<TablePattern> pattern = config.pattern(source);
    Optional<TablePattern> targets = config.pattern(target);
    boolean isTree = pattern.filter(TablePattern::isTree).isPresent();
    if (targets.isPresent()
        && !(pattern.isPresent() && targets.get().glob().equals("*"))
        && !(isTree && targets.get().isTree())) {
      throw new Refusal(
          "Cannot replicate into the pattern %s: name a table or a namespace", target);
    }
    if (isTree) {
      String into = targets.isPresent() ? Config.parentOf(target) : target;
      checkApart(Config.parentOf(source), into, asked.options(), config);
      return matching(pattern.get(), config.tree(into), source, exclude);
    }
    if (pattern.isPresent()) {
      return matching(
          pattern.get(),
          targets.isPresent() ? targets.get().namespace() : config.namespace(target),
          source,
          exclude);
    }
    if (!exclude.isEmpty()) {
      throw new Refusal(
          "Cannot use %s with one table: it needs a pattern, such as 'prod.shop.*'",
          JobOptions.EXCLUDE);
    }
    return new TableSelection.One(new TablePair(config.table(source), config.table(target)));
  }

  private static TableSelection matching(
      TablePattern pattern, NamespaceAddress into, String typed, List<String> exclude) {
    if (pattern.namespace().name().equals(into.name())) {
      throw new Refusal("Cannot replicate %s into itself: name another namespace", into.name());
    }
    return new TableSelection.Matching(
        pattern.namespace(), pattern.glob(), exclusions(pattern, typed, exclude), into);
  }

  /** The globs as the pattern understands them. */
  public static List<String> exclusions(TablePattern pattern, String typed, List<String> exclude) {
    String namespace = typed.substring(0, typed.lastIndexOf(pattern.glob())).strip();
    return exclude.stream()
        .map(glob -> pattern.isTree() ? relative(glob, namespace) : unqualified(glob, namespace))
        .toList();
  }

  /** Or the job would take its own replicas for sources, without end. */
  private static void checkApart(String source, String target, Options options, Config config) {
    TreePlace from = config.place(source);
    if (from.overlaps(config.place(target))) {
      throw new Refusal(
          "Cannot replicate all of %s into %s: one is, or lies inside, the other. Choose a target beside the source",
          config.tree(source).name(), config.tree(target).name());
    }
    Optional<String> location =
        options.get(ReplicaOptions.TARGET_LOCATION).filter(typed -> !typed.isBlank());
    if (location.isPresent() && from.contains(TreePlace.folder(location.get()))) {
      throw new Refusal(
          "Cannot use %s: it lies inside the source. Choose a folder beside it",
          ReplicaOptions.TARGET_LOCATION);
    }
  }

  /** A tree knows its full path, but not how its folder was typed. */
  private static String relative(String glob, String namespace) {
    return namespace.endsWith("/") && glob.startsWith(namespace)
        ? "/" + glob.substring(namespace.length())
        : glob;
  }

  /** People also write {@code prod.shop.tmp_*} and {@code shop.tmp_*} for {@code tmp_*}. */
  private static String unqualified(String glob, String namespace) {
    int name = glob.lastIndexOf(namespace.endsWith("/") ? '/' : '.') + 1;
    return namespace.endsWith(glob.substring(0, name)) ? glob.substring(name) : glob;
  }
}
