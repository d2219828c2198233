package io.icewake.source.internal.base;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** What one submission asks for: the values of options, and who gave each. Immutable. */
public final class Options implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Caller caller;
  private final UUID submission;
  private final Map<String, Given> given;

  private record Given(Object value, Caller caller) implements Serializable {}

  private Options(Caller caller, UUID submission, Map<String, Given> given) {
    this.caller = caller;
    this.submission = submission;
    this.given = given;
  }

  /** A new submission, with no option given. */
  public static Options by(Caller caller) {
    return new Options(caller, UUID.randomUUID(), new TreeMap<>());
  }

  /** Null leaves the option out. */
  public <T> Options with(OptionDef<T> option, @Nullable T value) {
    TreeMap<String, Given> next = new TreeMap<>(given);
    if (value == null || value.equals(List.of())) {
      next.remove(option.key());
    } else {
      next.put(option.key(), new Given(value, caller));
    }
    return new Options(caller, submission, next);
  }

  public <T> Options withText(OptionDef<T> option, String text) {
    return with(option, spelling(() -> option.parse(text)));
  }

  /** The other submission, with these values in place of its own. */
  public Options over(Options defaults) {
    TreeMap<String, Given> next = new TreeMap<>(defaults.given);
    next.putAll(given);
    return new Options(defaults.caller, defaults.submission, next);
  }

  @SuppressWarnings("unchecked") // Only with() stores a value, under the key of its type.
  public <T> Optional<T> get(OptionDef<T> option) {
    return Optional.ofNullable(given.get(option.key())).map(entry -> (T) entry.value());
  }

  public boolean isOn(OptionDef<Boolean> option) {
    return get(option).orElse(false);
  }

  public boolean has(OptionDef<?> option) {
    return given.containsKey(option.key());
  }

  /** Stays the same when Flink restarts the job. */
  public UUID submission() {
    return submission;
  }

  public String spell(Phrase phrase) {
    return phrase.spelled(this::callerOf);
  }

  /** The failure, or the refusal behind it with each option as its caller knows it. */
  public Throwable spell(Throwable failure) {
    Refusal refusal = ExceptionUtils.throwableOfType(failure, Refusal.class);
    return refusal == null ? failure : refusal.spelled(this::callerOf);
  }

  /** Runs something whose refusal goes straight to the caller. */
  public <T> T spelling(Supplier<T> action) {
    try {
      return action.get();
    } catch (Refusal refusal) {
      throw refusal.spelled(this::callerOf);
    }
  }

  @Override
  public String toString() {
    return given.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + entry.getValue().value())
        .collect(Collectors.joining(", "));
  }

  private Caller callerOf(String key) {
    Given entry = given.get(key);
    return entry == null ? caller : entry.caller();
  }
}
