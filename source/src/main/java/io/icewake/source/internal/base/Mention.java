package io.icewake.source.internal.base;

import java.io.Serializable;

/** An option in a message, perhaps with a value, in the spelling of each {@link Caller}. */
public record Mention(String option, String asFlag, String asKey, String asMethod)
    implements Serializable {
  String by(Caller caller) {
    return switch (caller) {
      case FLAG -> asFlag;
      case KEY -> asKey;
      case METHOD -> asMethod;
    };
  }
}
