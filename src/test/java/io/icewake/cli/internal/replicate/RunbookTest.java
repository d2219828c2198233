package io.icewake.cli.internal.replicate;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.testing.Mirrors;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the runbook, in its order, with what happens to the tables between them. */
class RunbookTest {
  private static final Pattern BLOCK = Pattern.compile("(?s)```sh\n(.*?)```");
  private static final Pattern EXIT_CODE = Pattern.compile("# exits with (\\d)");

  @TempDir Path folder;

  @Test
  void everyCommandDoesWhatThePageSays() throws Exception {
    String page = Files.readString(Path.of("../docs/disaster-recovery.md"));
    List<String> commands =
        BLOCK.matcher(page).results().flatMap(block -> block.group(1).lines()).toList();
    try (TwoCatalogs lakes = new TwoCatalogs(folder)) {
      TestTable orders = lakes.table("shop.orders");
      lakes.table("crm.users");
      Rows lost = null;
      for (String command : commands) {
        run(command, lakes);
        if (command.startsWith("icewake promote 'dr.**'") && !command.contains("--dry-run")) {
          orders.append(row(2, "eu", "never replicated"));
          lost = orders.rows();
          for (String table : List.of("shop.orders", "crm.users")) {
            TestTable.of(lakes.replica(table)).upsert(row(1, "eu", "during the outage"));
          }
        }
      }

      assertThat(StockReader.rows(lakes.prod.loadTable(TwoCatalogs.id("shop.orders_diverged"))))
          .isEqualTo(lost);
      for (String table : List.of("shop.orders", "crm.users")) {
        Table primary = lakes.prod.loadTable(TwoCatalogs.id(table));
        assertThat(StockReader.rows(primary)).isEqualTo(Rows.of(row(1, "eu", "during the outage")));
        Mirrors.assertExact(primary, lakes.replica(table));
        assertThat(lakes.replica(table).properties()).containsEntry("icewake.mode", "mirror");
      }
    }
  }

  /** A job that would follow is run once. */
  private static void run(String command, TwoCatalogs lakes) throws Exception {
    List<String> words =
        new ArrayList<>(
            List.of(StringUtils.split(StringUtils.substringBefore(command, "#").replace("'", ""))));
    assertThat(words.remove(0)).isEqualTo("icewake");
    if (words.get(0).equals("replicate") && !words.contains("--once")) {
      words.add("--once");
    }
    words.add("--config=" + lakes.config());
    Matcher code = EXIT_CODE.matcher(command);
    Invocation.exits(code.find() ? Integer.parseInt(code.group(1)) : 0, words.toArray());
  }
}
