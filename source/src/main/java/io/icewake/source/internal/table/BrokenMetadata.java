package io.icewake.source.internal.table;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Secrets;
import io.icewake.source.internal.file.ReadFailure;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.ValidationException;

/** Tells metadata that breaks the table spec, which no retry can mend, from a passing fault. */
public final class BrokenMetadata {
  private static final Pattern UNREAD_FILE = Pattern.compile("Failed to read file: (.+)");

  private BrokenMetadata() {}

  /** Runs something that loads a table. */
  public static <T> T refusing(String table, Supplier<T> loading) {
    try {
      return loading.get();
    } catch (RuntimeException failure) {
      Throwable root = ExceptionUtils.getRootCause(failure);
      if (Stream.of(root.getStackTrace())
          .noneMatch(frame -> frame.getClassName().equals(TableMetadataParser.class.getName()))) {
        throw failure;
      }
      // Iceberg has shaded the parser's exceptions, and gives the file only in its message.
      Matcher file = UNREAD_FILE.matcher(String.valueOf(failure.getMessage()));
      if (root.getClass().getName().contains(".jackson.") && file.find()) {
        throw ReadFailure.damaged(file.group(1), "it is not whole JSON");
      }
      if (root instanceof IllegalArgumentException || root instanceof ValidationException) {
        throw new Refusal(
            "Cannot load %s: its current metadata file breaks the table spec (%s). Correct that with the engine that wrote it, or go back to the metadata file before",
            table,
            Secrets.none().redact(String.valueOf(root.getMessage()).replaceAll("\\s+", " ")));
      }
      throw failure;
    }
  }
}
