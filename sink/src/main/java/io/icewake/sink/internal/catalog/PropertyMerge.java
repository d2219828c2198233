package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.kind.CarriedProperties;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the properties of a view or a namespace that have changed on the source alone.
 *
 * @param base what both sides last agreed on
 * @param next the target's mark once this is written
 * @param conflicts the names that each side has changed in its own way. They stay as they are.
 */
record PropertyMerge(
    SyncMark base,
    SyncMark next,
    Map<String, String> set,
    Set<String> removed,
    Set<String> conflicts) {

  /** Begins the name in a mark of a value that the target was given, and did not take. */
  private static final String IGNORED = "icewake.ignored.";

  private static final String GONE = "\0";

  /** What catalogs add to a namespace or a view by themselves. */
  private static final Pattern OF_THE_CATALOG =
      Pattern.compile(
          "^(polaris|hive\\.metastore)\\b"
              + "|^(exists|(created|updated|modified)[_-]?(at|by)|(namespace|catalog|owner_?account)[_-]?id|transient_lastDdlTime)$",
          Pattern.CASE_INSENSITIVE);

  /**
   * @param sourceId tells the source from others of its kind, and {@code targetId} the target
   */
  static PropertyMerge of(
      String sourceId, Map<String, String> source, String targetId, Map<String, String> target) {
    SyncMark own = SyncMark.in(target);
    SyncMark reverse = SyncMark.in(source);
    boolean cameFromTarget = reverse.origin().equals(SyncMark.hash(targetId));
    SyncMark base = cameFromTarget && reverse.generation() > own.generation() ? reverse : own;

    // Iceberg's REST client asks for null, at which sorted and immutable collections throw.
    PropertyMerge merge =
        new PropertyMerge(
            base,
            new SyncMark(base.generation() + 1, SyncMark.hash(sourceId), new HashMap<>()),
            new HashMap<>(),
            new HashSet<>(),
            new TreeSet<>());
    Map<String, String> carried = carried(source);
    carried.forEach((name, value) -> merge.decide(name, value, target.get(name)));
    target.forEach(
        (name, value) -> {
          if (!carried.containsKey(name) && base.saw(name, value)) {
            merge.decide(name, null, value);
          }
        });
    return merge;
  }

  static Map<String, String> carried(Map<String, String> source) {
    Map<String, String> carried = new HashMap<>(source);
    carried.entrySet().removeIf(entry -> !isCarried(entry.getKey(), entry.getValue()));
    return carried;
  }

  /**
   * Notes what the target has not taken of the write. An older Hive ignores a new comment, whose
   * old value a failback must not take for a change, and which no poll should write again.
   */
  void checkAgainst(Map<String, String> written) {
    Stream.concat(set.keySet().stream(), removed.stream())
        .filter(name -> !Objects.equals(set.get(name), written.get(name)))
        .forEach(name -> ignored(name, set.get(name)));
  }

  /** Whether a property changes. */
  boolean changes() {
    return !set.isEmpty() || !removed.isEmpty();
  }

  /** The properties to set, with this mark among them. */
  Map<String, String> setWith(SyncMark mark) {
    Map<String, String> all = new HashMap<>(set);
    all.putAll(mark.asProperties());
    return all;
  }

  Optional<String> warning(String target) {
    return conflicts.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s has its own value of %s, which stays. Give it the source's value to follow again."
                .formatted(target, String.join(", ", conflicts)));
  }

  private void decide(String name, @Nullable String wanted, @Nullable String present) {
    if (Objects.equals(wanted, present) || base.saw(name, wanted)) {
      agree(name, wanted);
    } else if (base.saw(IGNORED + name, Objects.requireNonNullElse(wanted, GONE))) {
      ignored(name, wanted);
    } else if (!base.saw(name, present)) {
      disagree(name);
    } else if (wanted == null) {
      removed.add(name);
    } else {
      set.put(name, wanted);
      agree(name, wanted);
    }
  }

  private void agree(String name, @Nullable String value) {
    if (value != null) {
      next.seen().put(SyncMark.hash(name), SyncMark.hash(value));
    }
  }

  private void disagree(String name) {
    conflicts.add(name);
    next.seen().compute(SyncMark.hash(name), (key, unused) -> base.seen().get(key));
  }

  private void ignored(String name, @Nullable String wanted) {
    disagree(name);
    agree(IGNORED + name, Objects.requireNonNullElse(wanted, GONE));
  }

  private static boolean isCarried(String name, String value) {
    return CarriedProperties.isPortable(name, value) && !OF_THE_CATALOG.matcher(name).find();
  }
}
