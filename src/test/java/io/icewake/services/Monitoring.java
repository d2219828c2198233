package io.icewake.services;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** The alert rules, the dashboard and the manual's tables of metrics, as the tarball has them. */
final class Monitoring {
  private Monitoring() {}

  static Path file(String name) throws Exception {
    return Cli.home().resolve("monitoring").resolve(name);
  }

  static List<String> dashboardQueries() throws Exception {
    return new ObjectMapper().readTree(file("dashboard.json").toFile()).findValuesAsText("expr");
  }

  /**
   * Every name that they use is in the export, with the labels that they go by.
   *
   * @param prefix of the name of each table's series
   */
  static void assertServedBy(String export, String prefix) throws Exception {
    String queries = Files.readString(file("alerts.yml")) + String.join("\n", dashboardQueries());
    List<String> selectors = Web.all("__name__=~\"([^\"]+)\"", queries);
    assertThat(selectors)
        .as("no name is written in another way")
        .hasSizeGreaterThan(20)
        .hasSize(StringUtils.countMatches(queries, "icewake_"));
    for (String name : selectors) {
      assertHas(export, name);
    }
    for (String name : Web.all("`(icewake_\\w+)`", Manual.text("docs/operations.md"))) {
      assertHas(export, prefix + name);
    }
    for (String name : Web.all("`(icewake_\\w+)`", Manual.text("docs/key-index.md"))) {
      assertHas(export, "\\w*" + name);
    }
  }

  private static void assertHas(String export, String name) {
    List<String> series = export.lines().filter(line -> line.matches(name + "[{ ].*")).toList();
    assertThat(series).as(name).isNotEmpty();
    assertThat(series.stream().map(line -> line.split("[{ ]", 2)[0]).distinct()).hasSize(1);
    if (!name.contains("_index_")) {
      assertThat(series)
          .allSatisfy(
              line ->
                  assertThat(line).containsPattern("[{,]table=").containsPattern("[{,]target="));
    }
  }
}
