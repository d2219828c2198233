package io.icewake.sink.internal.schedule;

import io.icewake.source.internal.base.Refusal;
import java.util.HashMap;
import java.util.Map;

/** Lets each target of a job have one source. */
final class TargetClaims {
  private final Map<String, String> sources = new HashMap<>();

  void claim(TablePair pair) {
    String first = sources.putIfAbsent(pair.target().name(), pair.source().name());
    if (first != null) {
      throw new Refusal(
          "Cannot replicate both %s and %s into %s: give each its own target, or exclude one",
          first, pair.source().name(), pair.target().name());
    }
  }

  void release(String source) {
    sources.values().removeIf(source::equals);
  }
}
