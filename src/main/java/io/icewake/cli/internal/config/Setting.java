package io.icewake.cli.internal.config;

import com.google.errorprone.annotations.FormatMethod;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A key of the config file with its value and its line. Values stay the text that was typed, so a
 * password of 0123 is not taken for a number. No message quotes one, since it may be a secret.
 */
record Setting(Path file, int line, String key, @Nullable Node value) {
  static Setting empty(Path file) {
    return new Setting(file, 1, "the file", null);
  }

  static Setting read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      Node root = new Compose(LoadSettings.builder().build()).composeInputStream(in).orElse(null);
      return new Setting(file, 1, "the file", root);
    } catch (MarkedYamlEngineException e) {
      int line = e.getProblemMark().map(Mark::getLine).orElse(0) + 1;
      throw new Refusal(
          "%s:%d: not valid YAML. Indent with spaces, and put quotes around a value that starts"
              + " with a symbol or holds ': '",
          file, line);
    } catch (NoSuchFileException e) {
      throw new Refusal("Cannot read %s: no such file", file);
    } catch (IOException | YamlEngineException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new Refusal(
          "Cannot read %s: %s",
          file,
          cause instanceof CharacterCodingException ? "save it as UTF-8" : cause.getMessage());
    }
  }

  boolean isEmpty() {
    return value == null
        || (value instanceof ScalarNode scalar
            && scalar.isPlain()
            && scalar.getValue().matches("|~|null"));
  }

  boolean isMapping() {
    return value instanceof MappingNode;
  }

  boolean isList() {
    return value instanceof SequenceNode;
  }

  String text() {
    if (isEmpty() || !(value instanceof ScalarNode scalar)) {
      throw refusal("%s needs %s value", key, isEmpty() ? "a" : "a single");
    }
    return scalar.getValue().strip();
  }

  List<Setting> items() {
    if (isEmpty()) {
      return List.of();
    }
    if (!(value instanceof SequenceNode list)) {
      throw refusal("%s needs a list: start each item with '- '", key);
    }
    return list.getValue().stream().map(item -> child(item, key, item)).toList();
  }

  /** The keys below this one, in order, with those that {@code <<: *anchor} brings in. */
  Map<String, Setting> entries() {
    Map<String, Setting> entries = new LinkedHashMap<>();
    if (isEmpty()) {
      return entries;
    }
    if (!(value instanceof MappingNode mapping) || mapping.isRecursive()) {
      throw refusal("%s needs lines of 'key: value' below it", key);
    }
    for (NodeTuple tuple : mapping.getValue()) {
      String name = child(tuple.getKeyNode(), "a key", tuple.getKeyNode()).text();
      child(tuple.getKeyNode(), name, tuple.getValueNode()).addTo(entries);
    }
    Setting merged = entries.remove("<<");
    if (merged != null) {
      for (Setting defaults : merged.isList() ? merged.items() : List.of(merged)) {
        defaults.entries().forEach(entries::putIfAbsent);
      }
    }
    return entries;
  }

  void addTo(Map<String, Setting> siblings) {
    Setting first = siblings.putIfAbsent(key, this);
    if (first != null) {
      throw refusal("%s is already set on line %d. Remove one of them", key, first.line);
    }
  }

  Setting renamed(String name) {
    return new Setting(file, line, name, value);
  }

  @FormatMethod
  Refusal refusal(String format, Object... arguments) {
    return new Refusal("%s:%d: %s", file, line, String.format(Locale.ROOT, format, arguments));
  }

  Refusal unknown(Collection<String> known) {
    if (key.matches("(?s).*[\\s:=].*")) {
      return refusal("write 'key: value', with a colon and a space after the key");
    }
    return refusal("unknown key %s. Did you mean %s?", key, Spelling.nearest(key, known));
  }

  private Setting child(Node start, String name, Node content) {
    return new Setting(file, start.getStartMark().map(Mark::getLine).orElse(0) + 1, name, content);
  }
}
