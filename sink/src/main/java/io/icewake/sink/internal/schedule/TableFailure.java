package io.icewake.sink.internal.schedule;

import static java.util.stream.Collectors.joining;

import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Refusal;
import java.util.List;

/**
 * Why a table or a pattern cannot be replicated. A source with several replicas may have several.
 */
public record TableFailure(String name, Throwable cause) {
  private static final int NAMES_SHOWN = 5;

  /**
   * The one failure that ends a job. It is a refusal if every table's was.
   *
   * @param alone whether the job had nothing else, so that the cause has not been reported yet
   */
  static Throwable summary(List<TableFailure> failures, boolean alone) {
    Throwable first = failures.get(0).cause;
    if (alone) {
      return first;
    }
    List<String> names = failures.stream().map(TableFailure::name).distinct().toList();
    int more = names.size() - NAMES_SHOWN;
    String message =
        "Cannot replicate "
            + names.stream().limit(NAMES_SHOWN).collect(joining(", "))
            + (more > 0 ? " and " + more + " more" : "")
            + (failures.size() > 1 ? ". The first cause: " : ": ")
            + Faults.describe(first);
    return failures.stream().allMatch(failure -> Faults.refusal(failure.cause).isPresent())
        ? new Refusal("%s", message)
        : new IllegalStateException(message);
  }
}
