package io.icewake.sink.internal.catalog;

import io.icewake.source.internal.base.Secrets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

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

  /** Names of locations, as for tables, and what catalogs add by themselves. */
  private static final Pattern LOCAL_NAME =
      Pattern.compile(
          "location|path|endpoint|\\bur[il]s?\\b"
              + "|^(icewake|encryption|gc|commit\\.retry|nessie|polaris|iceberg\\.catalog|hive\\.metastore)\\b"
              + "|^(exists|(created|updated|modified)[_-]?(at|by)|(namespace|catalog|owner_?account)[_-]?id|transient_lastDdlTime)$",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern LOCAL_VALUE =
      Pattern.compile("://|^/|^(file|jdbc|arn):", Pattern.CASE_INSENSITIVE);

  /**
   * @param sourceId tells the source from others of its kind, and {@code targetId} the target
   */
  static PropertyMerge of(
      String sourceId, Map<String, String> source, String targetId, Map<String, String> target) {
    SyncMark own = SyncMark.in(target);
    SyncMark reverse = SyncMark.in(source);
    boolean cameFromTarget = reverse.origin().equals(SyncMark.hash(targetId));
    SyncMark base = cameFromTarget && reverse.generation() > own.generation() ? reverse : own;

    Map<String, String> carried = new TreeMap<>(source);
    carried.entrySet().removeIf(entry -> !isCarried(entry.getKey(), entry.getValue()));
    Map<String, String> set = new TreeMap<>();
    Set<String> conflicts = new TreeSet<>();
    Map<String, String> seen = new HashMap<>();
    carried.forEach(
        (name, value) -> {
          String agreed = SyncMark.hash(value);
          if (!value.equals(target.get(name)) && !base.saw(name, value)) {
            if (base.saw(name, target.get(name))) {
              set.put(name, value);
            } else {
              conflicts.add(name);
              agreed = base.seen().get(SyncMark.hash(name));
            }
          }
          if (agreed != null) {
            seen.put(SyncMark.hash(name), agreed);
          }
        });
    Set<String> removed = new TreeSet<>(target.keySet());
    removed.removeIf(name -> carried.containsKey(name) || !base.saw(name, target.get(name)));
    SyncMark next = new SyncMark(base.generation() + 1, SyncMark.hash(sourceId), seen);
    return new PropertyMerge(base, next, set, removed, conflicts);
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

  private static boolean isCarried(String name, String value) {
    return !Secrets.mayBeSecret(name, value)
        && !LOCAL_NAME.matcher(name).find()
        && !LOCAL_VALUE.matcher(value).find();
  }
}
