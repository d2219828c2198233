package io.icewake.sink.internal.filter;

import io.icewake.source.internal.base.Refusal;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.HexValue;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import org.apache.iceberg.Schema;

/** A value as it was typed. The column that it is compared with gives it a type. */
record Constant(Form form, String text) {
  enum Form {
    QUOTED,
    BARE,
    HEX
  }

  static Constant of(Object sql, Schema schema) {
    if (sql instanceof ParenthesedExpressionList<?> parentheses && parentheses.size() == 1) {
      return of(parentheses.get(0), schema);
    } else if (sql instanceof StringValue string && string.getPrefix() == null) {
      return new Constant(Form.QUOTED, string.getValue().replace("''", "'"));
    } else if (isNumber(sql) || sql instanceof BooleanValue) {
      return new Constant(Form.BARE, sql.toString());
    } else if (sql instanceof SignedExpression signed && isNumber(signed.getExpression())) {
      return new Constant(Form.BARE, sql.toString());
    } else if (sql instanceof HexValue hex) {
      return new Constant(Form.HEX, hex.getDigits());
    } else if (sql instanceof DateTimeLiteralExpression literal) {
      return new Constant(Form.QUOTED, literal.getValue().replace("'", ""));
    } else if (sql instanceof CastExpression typed && typed.isImplicitCast()) {
      return of(typed.getLeftExpression(), schema);
    } else if (sql instanceof NullValue) {
      throw new Refusal(
          "Cannot compare with NULL in %s: write IS NULL or IS NOT NULL", Where.OPTION);
    } else if (sql instanceof Column && sql.toString().matches("\"[^\"]*\"")) {
      // SQL reads this as a name, but most people mean text. It is safe where no column has it.
      String text = sql.toString().replace("\"", "");
      if (schema.caseInsensitiveFindField(text.isEmpty() ? "\"\"" : text) == null) {
        return new Constant(Form.QUOTED, text);
      }
    }
    throw new Refusal(
        "Cannot compare with %s in %s: give a constant, with text, dates and times in 'single"
            + " quotes'",
        sql, Where.OPTION);
  }

  private static boolean isNumber(Object sql) {
    return sql instanceof LongValue || sql instanceof DoubleValue;
  }

  @Override
  public String toString() {
    return switch (form) {
      case QUOTED -> "'" + text + "'";
      case BARE -> text;
      case HEX -> "X'" + text + "'";
    };
  }
}
