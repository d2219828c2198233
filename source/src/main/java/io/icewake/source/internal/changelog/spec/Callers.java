package io.icewake.source.internal.changelog.spec;

import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Refusal;
import java.io.Serializable;
import java.util.Set;

/**
 * Who gave the options of a changelog, and so how its errors spell them.
 *
 * @param givenByKey the options that were set by their keys, whoever the caller is
 */
public record Callers(Caller usual, Set<String> givenByKey) implements Serializable {
  public static final Callers SQL = new Callers(Caller.KEY, Set.of());
  public static final Callers COMMAND_LINE = new Callers(Caller.FLAG, Set.of());

  Refusal spell(Refusal refusal) {
    return refusal.spelled(option -> givenByKey.contains(option) ? Caller.KEY : usual);
  }
}
