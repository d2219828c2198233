package io.icewake.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;

/** Reads what a server of the tests shows. */
final class Web {
  private Web() {}

  static String get(String url) throws IOException {
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** The first group of the first match, which must exist. */
  static String first(String regex, String text) {
    assertThat(text).containsPattern(regex);
    return all(regex, text).get(0);
  }

  /** The first group of each match. */
  static List<String> all(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
