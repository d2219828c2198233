package io.icewake.sink.internal.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.icewake.sink.internal.commit.OwnNames;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.CharUtils;

/**
 * Where a mirror keeps each file of its source. Deletes match paths as strings, so no two paths get
 * one name, and a failback gives each file the very path that the old primary knows it by.
 *
 * @param sourceRoot the source's location when the mirror began
 * @param root the mirror's own
 */
record MirrorPaths(String sourceRoot, String root) implements Serializable {
  private static final String OUTSIDE = "/outside/";
  private static final int MAX_NAME_BYTES = 255;
  private static final int ESCAPED_NAME_LENGTH = 200;
  private static final Pattern ODD_NAME =
      Pattern.compile("\\.{0,2}|.*[:#?\\\\\\p{Cntrl}].*", Pattern.DOTALL);
  private static final Pattern ESCAPE = Pattern.compile("~~/|~-|~(\\p{XDigit}{2})");

  /** The same pair of tables, the other way round. */
  MirrorPaths reversed() {
    return new MirrorPaths(root, sourceRoot);
  }

  String of(String path) {
    if (path.startsWith(sourceRoot + "/")) {
      String relative = path.substring(sourceRoot.length());
      if (relative.startsWith(OUTSIDE) && relative.startsWith(outside(root))) {
        return unescape(relative.substring(outside(root).length()));
      } else if (isPlain(relative.substring(1))) {
        return root + relative;
      }
    }
    return root + outside(sourceRoot) + escape(path);
  }

  private static String outside(String tableRoot) {
    return OUTSIDE + OwnNames.hash(tableRoot).substring(0, 12) + "/";
  }

  /** Whether every store takes the path as it is. */
  private static boolean isPlain(String relative) {
    return Arrays.stream(relative.split("/", -1))
        .noneMatch(
            name ->
                ODD_NAME.matcher(name).matches() || name.getBytes(UTF_8).length > MAX_NAME_BYTES);
  }

  private static String escape(String path) {
    return Arrays.stream(path.split("/", -1)).map(MirrorPaths::escapeName).collect(joining("/"));
  }

  /** {@code ~XX} is a byte, {@code ~-} an empty name, and {@code ~~/} a break in a long one. */
  private static String escapeName(String name) {
    StringBuilder escaped = new StringBuilder();
    int start = 0;
    for (byte each : name.getBytes(UTF_8)) {
      if (escaped.length() - start >= ESCAPED_NAME_LENGTH) {
        start = escaped.append("~~/").length();
      }
      boolean safe =
          CharUtils.isAsciiAlphanumeric((char) each)
              || "-_=".indexOf(each) >= 0
              || (each == '.' && escaped.length() > start);
      escaped.append(safe ? Character.toString(each) : "~" + HexFormat.of().toHexDigits(each));
    }
    return escaped.isEmpty() ? "~-" : escaped.toString();
  }

  private static String unescape(String escaped) {
    String bytes =
        ESCAPE
            .matcher(escaped)
            .replaceAll(
                found ->
                    found.group(1) == null
                        ? ""
                        : Matcher.quoteReplacement(
                            Character.toString(HexFormat.fromHexDigits(found.group(1)))));
    return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), UTF_8);
  }
}
