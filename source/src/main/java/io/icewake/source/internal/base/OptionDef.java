package io.icewake.source.internal.base;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The one declaration of an option.
 *
 * @param key its name in the config file, and after two dashes on the command line
 * @param methods the builder's method by the value that it sets, or by "" if it takes the value
 * @param markerKey the entry in which a replica remembers it, or empty
 */
public record OptionDef<T>(
    String key, OptionType<T> type, String help, Map<String, String> methods, String markerKey) {

  /** An option of the command line and the config file alone. */
  public static <T> OptionDef<T> of(String key, OptionType<T> type, String help) {
    return new OptionDef<>(key, type, help, Map.of(), "");
  }

  public OptionDef<T> method(String name) {
    return method("", name);
  }

  /** Adds a method without parameters, which sets this value. */
  public OptionDef<T> method(String value, String name) {
    Map<String, String> more = new LinkedHashMap<>(methods);
    more.put(value, name);
    return new OptionDef<>(key, type, help, more, markerKey);
  }

  public OptionDef<T> remembered(String entry) {
    return new OptionDef<>(key, type, help, methods, entry);
  }

  public String flag() {
    return "--" + key;
  }

  /** Whether a switch has three states: on, off and not given. */
  public boolean isNegatable() {
    return type.isSwitch() && methods.containsKey("false");
  }

  public T parse(String text) {
    try {
      return type.parser().apply(text);
    } catch (Refusal refusal) {
      throw refusal;
    } catch (IllegalArgumentException e) {
      throw text.isBlank()
          ? new Refusal("Cannot use an empty %s: %s", this, e.getMessage())
          : new Refusal("Cannot use %s: %s", as(text), e.getMessage());
    }
  }

  /** The option with a value, for a message. */
  public Mention as(Object value) {
    String own = methods.get(value.toString());
    String general = methods.get("");
    String asFlag = flag() + " " + value;
    String asMethod =
        own != null ? own + "()" : general != null ? general + "(" + value + ")" : asFlag;
    return new Mention(key, asFlag, key + ": " + value, asMethod);
  }

  Mention mention() {
    String asMethod = methods.isEmpty() ? flag() : String.join("() or ", methods.values()) + "()";
    return new Mention(key, flag(), type.isSwitch() ? key + ": true" : key, asMethod);
  }
}
