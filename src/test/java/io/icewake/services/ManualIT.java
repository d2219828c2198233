package io.icewake.services;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manual's {@code icewake} commands with the tarball's launcher, a page at a time and in
 * their order. Paths lead into a scratch folder, and a command that would follow is run once.
 */
class ManualIT {
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^(?:bin/)?icewake (?!demo)(?:.*\\\\\n)*.*");
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.IntegerType.get()),
          Types.NestedField.optional(2, "region", Types.StringType.get()),
          Types.NestedField.optional(3, "email", Types.StringType.get()),
          Types.NestedField.optional(4, "placed_at", Types.TimestampType.withoutZone()));

  /** The runbook's commands need events between them, which {@code RunbookTest} makes. */
  static List<String> pages() throws Exception {
    List<String> pages = new ArrayList<>();
    for (String page : Manual.pages()) {
      if (!page.endsWith("disaster-recovery.md") && !commands(page).isEmpty()) {
        pages.add(page);
      }
    }
    return pages;
  }

  @ParameterizedTest
  @MethodSource("pages")
  void commandsSucceed(String page) throws Exception {
    String name = "manual-" + Path.of(page).getFileName();
    Path folder = Workspace.folder(name);
    createTables(folder);
    List<String> script = new ArrayList<>(List.of("icewake() { \"$0\" \"$@\"; }", "set -x"));
    for (String command : commands(page)) {
      String local =
          command
              .replaceAll("^bin/| +#.*| --follow", "")
              .replace("./consumer", "grep commit")
              .replaceAll("(?<=[ '])(?:s3:/)?/(?=data|backup|share|lake|mnt)", folder + "/");
      script.add(local.matches("(?s)icewake replicate(?!.*--once).*") ? local + " --once" : local);
    }

    String output =
        Program.start(
                name,
                Map.of("JAVA_OPTS", Program.QUICK_JVM),
                List.of(
                    "bash",
                    "-eo",
                    "pipefail",
                    "-c",
                    String.join("\n", script),
                    Cli.home().resolve("bin/icewake")))
            .finish(0);

    assertThat(output).doesNotContain("Exception");
    assertThat(Web.all("(?m)^\\+ (icewake) ", output)).hasSameSizeAs(commands(page));
  }

  private static List<String> commands(String page) throws Exception {
    return Manual.scripts(Manual.text(page)).stream()
        .flatMap(script -> COMMAND.matcher(script).results())
        .map(MatchResult::group)
        .toList();
  }

  private static void createTables(Path folder) throws Exception {
    StringBuilder config = new StringBuilder("catalog:\n");
    for (String name : List.of("prod", "dr", "eu")) {
      Map<String, String> properties =
          Map.of(
              "type",
              "jdbc",
              "uri",
              "jdbc:sqlite:" + folder + "/" + name + ".db?synchronous=OFF",
              "warehouse",
              folder + "/" + name,
              "jdbc.schema-version",
              "V1");
      config.append(Lake.yaml(name, properties));
      if (name.equals("prod")) {
        try (JdbcCatalog prod =
            (JdbcCatalog) CatalogUtil.buildIcebergCatalog(name, properties, TestTable.hadoop())) {
          for (String table : List.of("shop.orders", "crm.users")) {
            fill(TestTable.of(prod.createTable(TableIdentifier.parse(table), SCHEMA)));
          }
        }
      }
    }
    Files.writeString(folder.resolve("icewake.yaml"), config);
    for (String path : List.of("data/orders", "data/users", "lake/shop/orders")) {
      fill(TestTable.at(folder.resolve(path)).schema(SCHEMA).create());
    }
  }

  private static void fill(TestTable table) {
    LocalDateTime time = LocalDateTime.parse("2026-03-01T12:00");
    table.append(row(1, "eu", "a@example.com", time), row(2, "us", "b@example.com", time));
    table.positionDelete(row -> row.get(0).equals(2));
  }
}
