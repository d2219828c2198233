package io.icewake.source.internal.base;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the word that a mistyped one was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** The known word that only adds a prefix to the typed one, or else is the fewest edits away. */
  public static String nearest(String typed, Collection<String> known) {
    String word = typed.toLowerCase(Locale.ROOT);
    return known.stream()
        .min(
            Comparator.comparing((String candidate) -> !candidate.endsWith("." + word))
                .thenComparingInt(candidate -> distance(word, candidate)))
        .orElseThrow();
  }

  /** The same among the words that differ from it in no more than a third. */
  public static Optional<String> near(String typed, Collection<String> known) {
    String word = typed.toLowerCase(Locale.ROOT);
    List<String> close =
        known.stream()
            .filter(each -> distance(word, each) <= Math.max(word.length() + 1, each.length()) / 3)
            .toList();
    return close.isEmpty() ? Optional.empty() : Optional.of(nearest(word, close));
  }

  /** A word that was cut short counts as one edit. */
  private static int distance(String word, String candidate) {
    int edits = LevenshteinDistance.getDefaultInstance().apply(word, candidate);
    return word.length() > 3 && candidate.startsWith(word) ? Math.min(1, edits) : edits;
  }
}
