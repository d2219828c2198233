package io.icewake.services;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.TestTable;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@link ClusterTests} holds the same files to what a cluster exports. */
class MonitoringIT {
  @Test
  void alertsFireWhenTheyShouldAndOnlyThen() throws Exception {
    Path folder = Workspace.folder("promtool");
    Files.copy(Monitoring.file("alerts.yml"), folder.resolve("alerts.yml"));
    Files.copy(
        Workspace.CHECKOUT.resolve("src/test/resources/alerts-test.yml"),
        folder.resolve("alerts-test.yml"));

    assertThat(promtool("check", "alerts.yml")).contains("SUCCESS: 5 rules found");
    assertThat(promtool("test", "alerts-test.yml")).contains("SUCCESS");
  }

  @Test
  void dashboardsQueriesAreValid() throws Exception {
    List<String> queries = Monitoring.dashboardQueries();
    StringBuilder rules = new StringBuilder("groups:\n- name: panels\n  rules:\n");
    for (int i = 0; i < queries.size(); i++) {
      String query = queries.get(i).replace("$__rate_interval", "1m").replace("$target", ".*");
      rules.append("  - {record: query_%d, expr: '%s'}\n".formatted(i, query));
    }
    Files.writeString(Workspace.folder("promtool").resolve("panels.yml"), rules);

    assertThat(promtool("check", "panels.yml"))
        .contains("SUCCESS: %d rules found".formatted(queries.size()));
  }

  @Test
  void launcherExportsEveryName() throws Exception {
    TestTable source = TestTable.at(Workspace.folder("monitored/source")).create();
    source.append(row(1, "eu", "a"));
    int port = Workspace.freePort();

    try (Program job =
        Cli.start(
            Map.of(),
            "replicate",
            source.location(),
            Workspace.folder("monitored/target"),
            "--metrics-port=" + port)) {
      job.whileAlive()
          .ignoreException(ConnectException.class)
          .untilAsserted(
              () ->
                  Monitoring.assertServedBy(Web.get("http://127.0.0.1:" + port + "/metrics"), ""));
    }
  }

  private static String promtool(String command, String file) throws Exception {
    Path promtool = Workspace.INSTALLED.resolve("prometheus/usr/bin/promtool");
    return Program.run("promtool", promtool, command, "rules", file);
  }
}
