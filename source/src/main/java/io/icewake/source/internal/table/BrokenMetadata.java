package io.icewake.source.internal.table;

import io.icewake.source.internal.Refusal;
import io.icewake.source.internal.Secrets;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.ValidationException;

/** Tells metadata that breaks the table spec, which no retry can mend, from a passing fault. */
public final class BrokenMetadata {
  private BrokenMetadata() {}

  /** Runs something that loads a table. */
  public static <T> T refusing(String table, Supplier<T> loading) {
    try {
      return loading.get();
    } catch (RuntimeException failure) {
      Throwable root = ExceptionUtils.getRootCause(failure);
      if ((root instanceof IllegalArgumentException || root instanceof ValidationException)
          && Stream.of(root.getStackTrace())
              .anyMatch(
                  frame -> frame.getClassName().equals(TableMetadataParser.class.getName()))) {
        throw new Refusal(
            "Cannot load %s: its current metadata file breaks the table spec (%s). Correct that with the engine that wrote it, or go back to the metadata file before",
            table,
            Secrets.none().redact(String.valueOf(root.getMessage()).replaceAll("\\s+", " ")));
      }
      throw failure;
    }
  }
}
