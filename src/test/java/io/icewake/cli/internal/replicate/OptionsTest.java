package io.icewake.cli.internal.replicate;

import static io.icewake.cli.Invocation.exits;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.icewake.cli.internal.config.JobOptions;
import io.icewake.sink.Replication;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds all that names an option to its one declaration. */
class OptionsTest {
  private static final String HEADER = "| Option | Java | Meaning |\n|---|---|---|\n";

  @TempDir Path folder;

  @Test
  void theBuilderHasTheDeclaredMethodsAndEachSetsItsOption() throws Exception {
    Field options = Replication.class.getDeclaredField("options");
    options.setAccessible(true);
    Map<Class<?>, Object> samples =
        Map.of(
            String.class,
            "a",
            String[].class,
            new String[] {"a"},
            int.class,
            1,
            long.class,
            1L,
            Duration.class,
            Duration.ofSeconds(1),
            FileFormat.class,
            FileFormat.ORC,
            Expression.class,
            Expressions.alwaysTrue());
    Set<String> methods = new HashSet<>();
    for (Method method : Replication.class.getDeclaredMethods()) {
      if (!Modifier.isPublic(method.getModifiers())
          || List.of("between", "appendTo", "uid").contains(method.getName())) {
        continue;
      }
      methods.add(method.getName());
      Replication replication = Replication.between("a", "b");
      method.invoke(replication, Stream.of(method.getParameterTypes()).map(samples::get).toArray());
      Options given = (Options) options.get(replication);
      for (OptionDef<?> option : ReplicaOptions.all()) {
        option
            .methods()
            .forEach(
                (value, name) -> {
                  if (name.equals(method.getName())) {
                    assertThat(given.get(option).map(Object::toString))
                        .as(name)
                        .get()
                        .asString()
                        .containsIgnoringCase(value);
                  }
                });
      }
    }

    assertThat(ReplicaOptions.all()).noneMatch(option -> option.methods().isEmpty());
    assertThat(methods)
        .isEqualTo(
            ReplicaOptions.all().stream()
                .flatMap(option -> option.methods().values().stream())
                .collect(Collectors.toSet()));
  }

  /** {@code -Dicewake.docs.write=true} rewrites it. */
  @Test
  void theManualsTableIsTheList() throws IOException {
    Path page = Path.of("../docs/replication.md");
    String table =
        JobOptions.all().stream()
            .map(OptionsTest::line)
            .collect(Collectors.joining("", HEADER, ""));
    if (Boolean.getBoolean("icewake.docs.write")) {
      Files.writeString(
          page,
          Files.readString(page)
              .replaceFirst(Pattern.quote(HEADER) + "(\\|.*\n)*", Matcher.quoteReplacement(table)));
    }

    assertThat(Files.readString(page)).contains(table + "\n");
  }

  @Test
  void theMarkerAndItsManualHoldTheRememberedOptions() throws Exception {
    String source = source().location();
    exits(
        0,
        "replicate",
        source,
        folder + "/rows",
        "--once",
        "--key=id",
        "--where=id > 0",
        "--columns=id, hmac_sha256(data)",
        "--partition-by=id",
        "--format-version=2");
    exits(0, "replicate", source, folder + "/files", "--once", "--equality-deletes=resolve");
    Map<String, String> entries =
        new HashMap<>(TestTable.load(folder.resolve("rows")).head().summary());
    entries.putAll(TestTable.load(folder.resolve("files")).head().summary());
    String manual = Files.readString(Path.of("../docs/guarantees.md"));

    assertThat(
            ReplicaOptions.all().stream().map(OptionDef::markerKey).filter(key -> !key.isEmpty()))
        .isNotEmpty()
        .allMatch(entries::containsKey)
        .allMatch(key -> manual.contains("`" + key + "`"));
  }

  @Test
  void anErrorSpellsAnOptionAsItsCallerDoes() throws Exception {
    String source = source().location();
    String target = folder + "/target";
    Path config =
        Files.writeString(
            folder.resolve("icewake.yaml"),
            "replications: [{source: %s, target: %s, mode: files, key: id}]"
                .formatted(source, target));

    assertThat(exits(2, "replicate", source, target, "--mode=files", "--key=id").err())
        .contains("--key is for rows mode", "--mode files was given", "use --mode rows");
    assertThat(exits(2, "replicate", "--config", config).err())
        .contains(" key is for rows mode", "mode: files was given", "use mode: rows");
    assertThat(exits(2, "replicate", "--config", config, "--key=id").err())
        .contains("--key is for rows mode", "mode: files was given");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                Replication.between(source, target)
                    .filesMode()
                    .key("id")
                    .appendTo(SharedCluster.environment(1)))
        .withMessageContainingAll(
            "key() is for rows mode", "filesMode() was given", "use rowsMode()");
  }

  private TestTable source() {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source.append(row(1, "eu", "a"));
    return source;
  }

  private static String line(OptionDef<?> option) {
    return "| `%s` | %s | %s |\n"
        .formatted(
            (option.flag() + " " + option.type().label()).strip().replace("|", "\\|"),
            option.methods().values().stream()
                .map(name -> "`" + name + "`")
                .collect(Collectors.joining(", ")),
            option.help().replace("*", "\\*"));
  }
}
