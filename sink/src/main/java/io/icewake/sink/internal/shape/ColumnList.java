package io.icewake.sink.internal.shape;

import static java.util.Objects.requireNonNullElse;

import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.OptionType;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The words of {@code --columns}. */
public final class ColumnList {
  public static final OptionDef<List<String>> OPTION =
      OptionDef.of(
              "columns",
              new OptionType<>("LIST", ColumnList::items, List.of(), true),
              "Keep only these columns, perhaps renamed or masked, as in 'id, region AS area, sha256(email) AS email_hash' or '* EXCEPT (email)'.")
          .method("columns")
          .remembered("icewake.columns");

  private static final int MAX_LENGTH = 1 << 20;
  private static final String QUOTED = "\"[^\"]*+\"|`[^`]*+`";
  private static final Pattern TOKEN = Pattern.compile(QUOTED + "|[(),]");
  private static final Pattern QUOTED_OR_AS =
      Pattern.compile("(?iU)" + QUOTED + "|(?<![^\\s)])(AS)(?![^\\s\"`])");
  private static final Pattern STAR =
      Pattern.compile("(?isU)\\*\\s*+(?:(?:EXCEPT|EXCLUDE)\\b\\s*+(?:\\((.*)\\)|([^()]*+)))?");
  private static final Pattern CALL = Pattern.compile("(?sU)(\\w++)\\s*+\\((.*)\\)");
  private static final Pattern ALIAS = Pattern.compile("(?U)" + QUOTED + "|[\\w$-]++");
  private static final Pattern NAME_PART = Pattern.compile(QUOTED);

  /** One item of the list. */
  public sealed interface Item {}

  /** A column. The text is the whole item, for messages. */
  public record Named(String text, String name, @Nullable Mask mask, @Nullable String alias)
      implements Item {}

  /** Every column but some. */
  public record Star(String text, List<String> except) implements Item {}

  private ColumnList() {}

  /**
   * Reads a list whose elements may each hold several items.
   *
   * @param isColumn whether some words name a column. Those are taken for it, however they look.
   */
  public static List<Item> parse(List<String> typed, Predicate<String> isColumn) {
    List<Item> items =
        typed.stream()
            .flatMap(text -> isColumn.test(text) ? Stream.of(text) : split(text).stream())
            .map(
                text ->
                    isColumn.test(text) ? new Named(text, text, null, null) : item(text, isColumn))
            .toList();
    if (items.isEmpty()) {
      throw new Refusal("Cannot use an empty %s: give a name, or leave the option out", OPTION);
    }
    return items;
  }

  /** The stop at an item. The problem holds its remedy. */
  static Refusal refusal(String item, Phrase problem) {
    return new Refusal(
        "Cannot use '%s' in %s: %s", StringUtils.abbreviate(item, 100), OPTION, problem);
  }

  private static List<String> items(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new Refusal(
          "Cannot use %s of over %,d characters. Use '* EXCEPT (...)'", OPTION, MAX_LENGTH);
    }
    List<String> items = split(text);
    if (items.isEmpty()) {
      throw new IllegalArgumentException("give a name, or leave the option out");
    }
    return items;
  }

  /** Cuts at the commas outside quotes and parentheses, or at all if those do not close. */
  private static List<String> split(String text) {
    List<String> items = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      depth += token.group().equals("(") ? 1 : token.group().equals(")") ? -1 : 0;
      if (depth == 0 && token.group().equals(",")) {
        items.add(text.substring(start, token.start()));
        start = token.end();
      }
    }
    items.addAll(List.of(text.substring(start).split(",", depth == 0 ? 1 : -1)));
    return items.stream().map(ColumnList::trim).filter(item -> !item.isEmpty()).toList();
  }

  private static Item item(String text, Predicate<String> isColumn) {
    String bare = NAME_PART.matcher(text).replaceAll("");
    if (StringUtils.containsAny(bare, '"', '`')
        || StringUtils.countMatches(bare, '(') != StringUtils.countMatches(bare, ')')) {
      throw refusal(text, Phrase.of("a quote or a parenthesis has no partner. Close it"));
    }
    if (text.startsWith("*")) {
      return star(text, isColumn);
    }
    MatchResult as =
        QUOTED_OR_AS
            .matcher(text)
            .results()
            .filter(found -> found.group(1) != null)
            .findFirst()
            .orElse(null);
    String value = as == null ? text : trim(text.substring(0, as.start()));
    String alias = as == null ? null : alias(text, trim(text.substring(as.end())));
    Matcher call = CALL.matcher(value);
    if (isColumn.test(value) || !call.matches()) {
      return new Named(text, name(text, value, isColumn), null, alias);
    }
    Mask mask =
        Mask.named(call.group(1))
            .orElseThrow(
                () ->
                    refusal(
                        text,
                        Phrase.of(
                            "%s is no mask. Use sha256, hmac_sha256 or nullify", call.group(1))));
    if (split(call.group(2)).size() != 1 && !isColumn.test(trim(call.group(2)))) {
      // A second argument may be a key.
      throw refusal(
          mask + "(...)",
          Phrase.of("a mask takes one column. A key comes from %s", MaskKey.OPTION));
    }
    return new Named(text, name(text, trim(call.group(2)), isColumn), mask, alias);
  }

  private static Star star(String text, Predicate<String> isColumn) {
    Matcher star = STAR.matcher(text);
    // Without parentheses, it is unclear whether the next item is left out or taken.
    if (!star.matches()
        || star.group(2) != null
        || (star.group(1) != null && split(star.group(1)).isEmpty())) {
      throw refusal(text, Phrase.of("write * alone, or * EXCEPT (a, b) with its parentheses"));
    }
    return new Star(
        text,
        split(requireNonNullElse(star.group(1), "")).stream()
            .map(name -> name(text, name, isColumn))
            .toList());
  }

  private static String name(String item, String name, Predicate<String> isColumn) {
    if (isColumn.test(name)) {
      return name;
    }
    if (name.isEmpty() || !NAME_PART.matcher(name).replaceAll("").matches("(?U)[^\\s()*']*+")) {
      throw refusal(
          item,
          Phrase.of(
              "write NAME, NAME AS OTHER, MASK(NAME) AS OTHER or * EXCEPT (A, B), with commas between them and a column of the source for each NAME"));
    }
    String unquoted =
        NAME_PART.matcher(name).replaceAll(part -> Matcher.quoteReplacement(unquote(part.group())));
    return isColumn.test(unquoted) ? unquoted : name;
  }

  private static String alias(String item, String alias) {
    if (!ALIAS.matcher(alias).matches() || unquote(alias).isBlank()) {
      throw refusal(
          item,
          Phrase.of(
              "give one name after AS, in `backticks` if it is unusual, and a comma before the next column"));
    }
    return unquote(alias);
  }

  private static String unquote(String name) {
    return NAME_PART.matcher(name).matches() ? name.substring(1, name.length() - 1) : name;
  }

  /** Pasted text has no-break spaces. */
  private static String trim(String text) {
    return StringUtils.strip(text.strip(), " \u00a0");
  }
}
