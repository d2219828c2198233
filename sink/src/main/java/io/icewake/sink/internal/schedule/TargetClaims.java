package io.icewake.sink.internal.schedule;

import static io.icewake.sink.internal.options.ReplicaOptions.TARGET_LOCATION;

import io.icewake.sink.internal.table.TargetLocations;
import io.icewake.source.internal.base.Refusal;
import java.util.HashMap;
import java.util.Map;

/** Lets each target of a job have one source, and a location of its own. */
final class TargetClaims {
  private final Map<String, TablePair> byTarget = new HashMap<>();

  void claim(TablePair pair) {
    claim(pair, pair.target().name());
  }

  void claim(TablePair pair, String key) {
    TablePair first = byTarget.get(key);
    if (first != null) {
      throw new Refusal(
          "Cannot replicate both %s and %s into %s: give each its own target, or exclude one",
          first.source().name(), pair.source().name(), pair.target().name());
    }
    pair.target().askedLocation().ifPresent(location -> checkFree(location, pair));
    byTarget.put(key, pair);
  }

  void release(String source) {
    byTarget.values().removeIf(pair -> pair.source().name().equals(source));
  }

  private void checkFree(String location, TablePair pair) {
    for (TablePair other : byTarget.values()) {
      if (other
          .target()
          .askedLocation()
          .filter(taken -> TargetLocations.overlap(taken, location))
          .isPresent()) {
        throw new Refusal(
            "Cannot keep the files of both %s and %s at %s: give each its own %s",
            other.target().name(),
            pair.target().name(),
            TargetLocations.shown(location),
            TARGET_LOCATION);
      }
    }
  }
}
