package io.icewake.sink.internal.filter;

import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.OptionType;
import io.icewake.source.internal.base.Refusal;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/** The text of {@code --where}: a SQL condition that compares columns with constants. */
public record Where(String text) implements RowFilter {
  public static final OptionDef<RowFilter> OPTION =
      OptionDef.of(
              "where",
              OptionType.of("EXPR", Where::parse),
              "Keep only the rows that match, as in \"region = 'eu'\".")
          .method("filter")
          .remembered("icewake.filter");

  private static final String QUOTED = "'[^']*+'|\"[^\"]*+\"|`[^`]*+`";
  private static final String TESTED_NAME =
      "\\b(?!(?:true|false|null|not|and|or)\\b)([\\p{L}_]\\w*+)"
          + "(?=\\s*[=!<>]|\\s+(?:not\\s+)?(?:is|in|like|between)\\b)";
  private static final Pattern LOOSE = Pattern.compile("(?iU)" + QUOTED + "|==|\\s|" + TESTED_NAME);
  private static final Pattern OPERATOR = Pattern.compile("(?i)\\b(?:and|or|not)\\b|[-+*/|&!]");

  // The parser and Iceberg both recurse, and the parser backtracks over parentheses.
  private static final int MAX_NESTING = 16;
  private static final int MAX_OPERATORS = 500;

  /** Refuses bad syntax at once. Columns and values are checked by {@link #resolve}. */
  public static RowFilter parse(String text) {
    Where where = new Where(text.strip());
    where.syntaxTree();
    return where;
  }

  @Override
  public Expression resolve(Schema schema) {
    return new Conditions(schema).translate(syntaxTree());
  }

  private net.sf.jsqlparser.expression.Expression syntaxTree() {
    String sql = standardSql();
    if (sql.isBlank()) {
      throw new Refusal("Cannot use an empty %s: give a condition, such as \"id > 100\"", OPTION);
    }
    checkLimits(sql.replaceAll(QUOTED, "''"));
    CCJSqlParser parser = CCJSqlParserUtil.newParser(sql).withAllowComplexParsing(false);
    try {
      var tree = parser.Expression();
      if (parser.getToken(1).kind != CCJSqlParserConstants.EOF) {
        throw unexpected(parser.getToken(1));
      }
      return tree;
    } catch (ParseException e) {
      throw unexpected(parser.getToken(1));
    } catch (TokenMgrException | NumberFormatException e) {
      throw new Refusal(
          "Cannot parse %s: it has a stray character or an unclosed quote. Put text in"
              + " 'single quotes', and double a quote inside it",
          OPTION);
    }
  }

  /** Mends what people bring along from a query or from a programming language. */
  private String standardSql() {
    return LOOSE
        .matcher(text.replaceFirst("(?iU)^\\s*where\\s", "").replaceFirst(";$", ""))
        .replaceAll(match -> Matcher.quoteReplacement(mend(match)));
  }

  private static String mend(MatchResult match) {
    if (match.group(1) != null) {
      // Columns are often named like SQL's keywords: uuid, order, end.
      return "`" + match.group(1) + "`";
    }
    // Pasted text has no-break spaces.
    return match.group().equals("==") ? "=" : match.group().matches("\\h") ? " " : match.group();
  }

  private static void checkLimits(String unquoted) {
    if (CCJSqlParserUtil.getNestingDepth(unquoted) > MAX_NESTING) {
      throw new Refusal(
          "Cannot parse %s: parentheses may nest %d deep at most. Simplify it",
          OPTION, MAX_NESTING);
    }
    // A sign in a list of values adds no depth.
    String withoutSigns = unquoted.replaceAll(",\\s*[-+]", ",");
    if (OPERATOR.matcher(withoutSigns).results().count() > MAX_OPERATORS) {
      throw new Refusal(
          "Cannot parse %s: it may hold %d operators at most. Use IN (...) for many values",
          OPTION, MAX_OPERATORS);
    }
  }

  private static Refusal unexpected(Token token) {
    return new Refusal(
        "Cannot parse %s %s: write a SQL condition such as \"id > 100 AND region = 'eu'\","
            + " with `backticks` around an unusual column name",
        OPTION,
        token.kind == CCJSqlParserConstants.EOF ? "at its end" : "near '" + token.image + "'");
  }
}
