package io.icewake.sink.internal.catalog;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a view or a namespace was last given by its source, kept in its own properties. With it, a
 * later run can tell on which side something has changed, in either direction.
 *
 * @param generation above that of both sides' marks before it
 * @param origin a hash that names the source
 * @param seen a hash of each value, by a hash of its name
 */
record SyncMark(long generation, String origin, Map<String, String> seen) {
  static final SyncMark NONE = new SyncMark(0, "", Map.of());

  private static final String KEY = "icewake.synced";
  private static final Pattern FORM = Pattern.compile("1;(\\d{1,18});(\\w+);([\\w:,]*);");
  private static final Pattern ENTRY = Pattern.compile("(\\w+):(\\w+)");

  /** A JDBC catalog has room for 1,000 characters in a value. */
  private static final int PART_LENGTH = 900;

  static SyncMark in(Map<String, String> properties) {
    StringBuilder text = new StringBuilder();
    for (int part = 0; properties.containsKey(key(part)); part++) {
      text.append(properties.get(key(part)));
    }
    // The parts of a longer mark may follow.
    Matcher form = FORM.matcher(text);
    if (!form.lookingAt()) {
      return NONE;
    }
    Map<String, String> seen = new HashMap<>();
    ENTRY
        .matcher(form.group(3))
        .results()
        .forEach(entry -> seen.put(entry.group(1), entry.group(2)));
    return new SyncMark(Long.parseLong(form.group(1)), form.group(2), seen);
  }

  static String hash(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
        .toString()
        .replace("-", "")
        .substring(0, 12);
  }

  /** Whether the value, or its absence, is what both sides last agreed on. */
  boolean saw(String name, @Nullable String value) {
    return Objects.equals(seen.get(hash(name)), value == null ? null : hash(value));
  }

  SyncMark with(String name, String value) {
    Map<String, String> more = new HashMap<>(seen);
    more.put(hash(name), hash(value));
    return new SyncMark(generation, origin, more);
  }

  Map<String, String> asProperties() {
    String text =
        new TreeMap<>(seen)
            .entrySet().stream()
                .map(entry -> entry.getKey() + ":" + entry.getValue())
                .collect(Collectors.joining(",", "1;" + generation + ";" + origin + ";", ";"));
    Map<String, String> parts = new HashMap<>();
    for (int start = 0; start < text.length(); start += PART_LENGTH) {
      parts.put(
          key(start / PART_LENGTH),
          text.substring(start, Math.min(start + PART_LENGTH, text.length())));
    }
    return parts;
  }

  private static String key(int part) {
    return part == 0 ? KEY : KEY + "." + part;
  }
}
