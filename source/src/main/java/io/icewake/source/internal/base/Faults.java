package io.icewake.source.internal.base;

import io.icewake.serializers.internal.Line;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.util.SerializedThrowable;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/** Classifies and describes a chain of exceptions, also one that Flink has sent over the wire. */
public final class Faults {

  /** As the clients of AWS, Azure, Google and Iceberg's REST catalog word it. */
  private static final Pattern STATUS =
      Pattern.compile(
          "(?:Status [Cc]ode:? |\\(code: |ErrorResponse\\(code=|^(?=\\d{3} [A-Z][A-Za-z ]+\\R))([245]\\d\\d)\\b");

  private static final Pattern SPENT_TOKEN =
      Pattern.compile("(?i)token|^(null|Bad Request)? ?\\(Service: S3");
  private static final Pattern LOST_CONNECTION =
      Pattern.compile(
          "\\.(NoHttpResponse|ConnectionClosed|TruncatedChunk|Connect(ion(Request|Pool))?Timeout|ApiCall(Attempt)?Timeout|PrematureClose|TTransport)Exception$");

  private static final Pattern MISSING_MEMBER =
      Pattern.compile("java\\.lang\\.(NoSuchMethod|AbstractMethod|IncompatibleClassChange)Error");

  private Faults() {}

  /** What a failure means for a retry. */
  public enum Kind {
    /** None can help. */
    REFUSAL,
    /** A catalog or a store is out of reach, and worth a long wait. */
    OUTAGE,
    /** It seldom mends itself, like a missing or corrupt file. */
    OTHER
  }

  public static Kind classify(Throwable failure) {
    if (refusal(failure).isPresent()) {
      return Kind.REFUSAL;
    }
    return ExceptionUtils.getThrowableList(failure).stream().anyMatch(Faults::isOutage)
        ? Kind.OUTAGE
        : Kind.OTHER;
  }

  /** The failure of a future, without the future's own wrapping. */
  public static Throwable unwrapped(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null
            && (failure instanceof CompletionException || failure instanceof ExecutionException)
        ? unwrapped(cause)
        : failure;
  }

  /** Waits for a future, and throws what it failed with. An interrupt cancels it. */
  public static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      return ExceptionUtils.rethrow(unwrapped(e));
    } catch (InterruptedException e) {
      future.cancel(true);
      throw stopped();
    }
  }

  /** The message of the refusal behind a failure, if there is one. */
  public static Optional<String> refusal(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .filter(cause -> className(cause).equals(Refusal.class.getName()) || isMisfit(cause))
        .map(
            cause ->
                isMisfit(cause)
                    ? "Cannot run with this Flink or Iceberg: %s. %s"
                        .formatted(explain(cause), Line.builtFor().remedy())
                    : message(cause))
        .findFirst();
  }

  /**
   * What was being done, which the outermost message says, and why it failed, which the root says.
   */
  public static String describe(Throwable failure) {
    return refusal(failure).orElseGet(() -> outerAndRoot(ExceptionUtils.getThrowableList(failure)));
  }

  static boolean isMissingJar(Throwable cause) {
    return cause instanceof NoClassDefFoundError
        || cause instanceof ClassNotFoundException
        || cause instanceof UnsupportedFileSystemException
        || says(cause, "No suitable driver");
  }

  /** Whether a store or a catalog has turned the credentials down. */
  public static boolean isRejected(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream().anyMatch(Faults::isRejection);
  }

  /** Whether a server asks for fewer requests. */
  public static boolean isThrottled(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .map(Faults::status)
        .anyMatch(status -> status == 429 || status == 503);
  }

  /** What an interrupted thread throws. It keeps the interrupt. */
  public static CancellationException stopped() {
    Thread.currentThread().interrupt();
    return new CancellationException("Stopped");
  }

  /** What {@link Jars} cannot see at the start: a later release, or a machine with other jars. */
  private static boolean isMisfit(Throwable cause) {
    return MISSING_MEMBER.matcher(className(cause)).matches()
        && (says(cause, "org.apache.flink.") || says(cause, "org.apache.iceberg."));
  }

  private static boolean isRejection(Throwable cause) {
    return cause instanceof NotAuthorizedException
        || cause instanceof ForbiddenException
        || hasSqlState(cause, "28")
        || says(cause, "invalid_client")
        || status(cause) == 401
        || status(cause) == 403
        // S3 gives a 400 for a token that has ended, and to a HEAD no reason with it.
        || (status(cause) == 400 && SPENT_TOKEN.matcher(message(cause)).find());
  }

  private static boolean isOutage(Throwable cause) {
    int status = status(cause);
    return cause instanceof Outage
        || cause instanceof SocketException
        || cause instanceof SocketTimeoutException
        || cause instanceof UnknownHostException
        || cause instanceof ServiceFailureException
        || cause instanceof ServiceUnavailableException
        || (cause instanceof SSLException
            && !says(cause, "unrecognized SSL message")
            && ExceptionUtils.indexOfType(cause, CertificateException.class) < 0)
        // S3 begins its answer to a copy or a completion before it knows that it fails.
        || (status == 200 && says(cause, "Service: S3"))
        || status == 408
        || status == 429
        || (status >= 500 && status != 501)
        || (status == 400 && says(cause, "within the timeout period"))
        || hasSqlState(cause, "08")
        || LOST_CONNECTION.matcher(className(cause)).find()
        // Hive's client keeps only the text of a socket's exception.
        || says(cause, "TTransportException");
  }

  /** The HTTP status that a client reports, or 0. The clients' classes may be absent or shaded. */
  private static int status(Throwable cause) {
    Matcher status = STATUS.matcher(message(cause));
    return status.find() ? Integer.parseInt(status.group(1)) : 0;
  }

  private static boolean hasSqlState(Throwable cause, String stateClass) {
    return cause instanceof SQLException sql
        && String.valueOf(sql.getSQLState()).startsWith(stateClass);
  }

  private static boolean says(Throwable cause, String text) {
    return String.valueOf(cause.getMessage()).contains(text);
  }

  private static String outerAndRoot(List<Throwable> chain) {
    Throwable root = chain.get(chain.size() - 1);
    String why = explain(root);
    for (Throwable cause : chain.subList(0, chain.size() - 1)) {
      if (!isWrapper(cause)) {
        String what = message(cause);
        return what.contains(why) ? what : what + ": " + why;
      }
    }
    return why;
  }

  private static String explain(Throwable root) {
    String name = className(root);
    String type = name.substring(name.lastIndexOf('.') + 1);
    String message = message(root);
    if (message.isEmpty()) {
      return type;
    }
    // Some messages are only a path, a host or a class, and mean nothing without their type.
    return message.contains(" ") && !type.endsWith("Error") ? message : type + ": " + message;
  }

  private static boolean isWrapper(Throwable cause) {
    String name = className(cause);
    Throwable inner = cause.getCause();
    return name.startsWith("org.apache.flink.")
        || name.equals(ExecutionException.class.getName())
        || name.equals(CompletionException.class.getName())
        || message(cause).isEmpty()
        || message(cause).startsWith("Failed to fetch ") // by the collecting sink's client
        || (inner != null && message(cause).startsWith(className(inner)));
  }

  private static String className(Throwable cause) {
    return cause instanceof SerializedThrowable sent
        ? sent.getOriginalErrorClassName()
        : cause.getClass().getName();
  }

  private static String message(Throwable cause) {
    String message = Optional.ofNullable(cause.getMessage()).orElse("");
    String prefix = className(cause) + ": ";
    return (message.startsWith(prefix) ? message.substring(prefix.length()) : message).strip();
  }
}
