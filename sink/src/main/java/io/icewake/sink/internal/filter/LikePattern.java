package io.icewake.sink.internal.filter;

import io.icewake.source.internal.base.Refusal;

/** A LIKE pattern that Iceberg can test: a whole text, or a prefix. */
record LikePattern(String text, boolean isPrefix) {
  static LikePattern parse(String pattern, String escape) {
    StringBuilder text = new StringBuilder();
    boolean isPrefix = false;
    for (int i = 0; i < pattern.length(); i++) {
      char next = pattern.charAt(i);
      boolean escaped = escape.equals(String.valueOf(next)) && i + 1 < pattern.length();
      if (next == '%' && !escaped) {
        isPrefix = true;
      } else if (isPrefix || (next == '_' && !escaped)) {
        throw new Refusal(
            "Cannot filter on LIKE '%s': the only wildcard allowed is a %% at the end. Write \\_ or"
                + " \\%% for the character itself",
            pattern);
      } else {
        text.append(escaped ? pattern.charAt(++i) : next);
      }
    }
    return new LikePattern(text.toString(), isPrefix);
  }
}
