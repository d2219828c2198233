package io.icewake.source.internal.base;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes passwords, tokens and keys out of text that is about to be shown. */
public record Secrets(List<String> values) implements Serializable {
  private static final String MASK = "***";
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i).*(password|passwd|passphrase|pwd|_pass|_pw|secret|token|credential|authorization|cookie"
              + "|connection-string|(access|account|api|private|sse|secret)[._-]?key)"
              + "([._-]id)?|.*(sas-token|connection-string)\\..*");
  private static final Pattern IN_URI =
      Pattern.compile(
          "(?i)(://[^/\\s:@]*:)[^/\\s]+(?=@)|(jdbc:[\\w:]+/)[^/\\s@]+(?=@)|([?&;]\\w*(?:password|pwd|secret|token)=)[^&;\\s]+");

  /** More names that may be of a secret. Hiding all their values would garble messages. */
  private static final Pattern DOUBTFUL_NAME =
      Pattern.compile(
          "(?i)secret|passw|passphrase|pwd|token|credential|cookie|jwt|bearer|keytab|auth(?!or\\b)|signature|connection.?string|\\bsas\\b"
              + "|(access|account|api|private|session|shared|sse|master|signing|encryption).?key|\\.key$|(^|[._-])(pass|pw)($|[._-])");

  private static final Pattern DOUBTFUL_VALUE =
      Pattern.compile("(?i)(passw\\w*|secret|token)\\s*=|PRIVATE KEY");

  /** Whether a property must not be copied anywhere. */
  public static boolean mayBeSecret(String name, String value) {
    return SECRET_NAME.matcher(name).matches()
        || DOUBTFUL_NAME.matcher(name).find()
        || DOUBTFUL_VALUE.matcher(value).find()
        || IN_URI.matcher(value).find();
  }

  public static Secrets none() {
    return new Secrets(List.of());
  }

  /** The values of those properties or variables whose names mark them as secret. */
  public static Secrets of(Stream<Map.Entry<String, String>> settings) {
    return new Secrets(
        settings
            .filter(setting -> SECRET_NAME.matcher(setting.getKey()).matches())
            .map(Map.Entry::getValue)
            .flatMap(Secrets::withLastPart)
            .filter(value -> !value.isBlank())
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList());
  }

  // A server may echo the secret half of "id:secret" or of "Bearer token" alone.
  private static Stream<String> withLastPart(String value) {
    return Stream.concat(Stream.of(value), Arrays.stream(value.split("[: ]", 2)).skip(1));
  }

  public String redact(String text) {
    String redacted = IN_URI.matcher(text).replaceAll("$1$2$3" + MASK);
    for (String value : values) {
      redacted = redacted.replace(value, MASK);
    }
    return redacted;
  }

  @Override
  public String toString() {
    return MASK;
  }
}
