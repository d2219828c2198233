package io.icewake.services;

import static io.icewake.services.Web.first;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class InstallIT {
  @Test
  void tarballRunsTheDemoOutsideTheCheckout() throws Exception {
    String opening = Manual.scripts(Manual.text("README.md")).get(0);

    assertThat(opening).startsWith("bin/icewake demo");
    assertThat(Program.run("demo", "bash", "-ec", "cd \"$0\"\n" + opening, Cli.home()))
        .isNotBlank()
        .doesNotContain("Exception", "SLF4J", "WARN");
  }

  @Test
  void bashCompletesCommandsAndOptions() throws Exception {
    String script =
        """
        source <("$0" completion)
        compopt() { :; } # The builtin works only at a prompt.
        complete_line() {
          COMP_LINE="$*" COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
          _complete_icewake
          echo "${COMPREPLY[@]}"
        }
        complete_line icewake repl
        complete_line icewake replicate --metrics-p
        """;

    assertThat(
            Program.run("completion", "bash", "-c", script, Cli.home().resolve("bin/icewake"))
                .lines())
        .containsExactly("replicate", "--metrics-port");
  }

  @Test
  void configFileNamesAnyFolderWithoutALocale() throws Exception {
    TestTable source = TestTable.at(Workspace.folder("locale/source")).create();
    source.append(row(1, "eu", "a"));
    Path folder = Workspace.folder("locale");
    Path config =
        Files.writeString(
            folder.resolve("icewake.yaml"),
            "replications: [{source: %1$s/source, target: %1$s/entrepôt}]".formatted(folder));

    assertThat(
            Cli.start(Map.of("LC_ALL", "C"), "replicate", "--config", config, "--dry-run")
                .finish(0))
        .contains("/entrepôt in files mode");
  }

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void cloneInstallsIntoAnEmptyRepositoryAndServesTheDemoAndAnotherProject() throws Exception {
    Path work = Workspace.folder("clone");
    // The build's own repository stands in front of Maven Central, to spare the downloads.
    Files.writeString(
        Workspace.folder("clone/.m2").resolve("settings.xml"),
        """
        <settings><profiles><profile>
          <id>near</id><activation><activeByDefault>true</activeByDefault></activation>
          <repositories><repository>%1$s</repository></repositories>
          <pluginRepositories><pluginRepository>%1$s</pluginRepository></pluginRepositories>
        </profile></profiles></settings>
        """
            .formatted(
                "<id>near</id><url>"
                    + Path.of(System.getProperty("icewake.repository")).toUri()
                    + "</url>"));
    TestTable source = TestTable.at(work.resolve("source")).create();
    source.append(row(1, "eu", "a"), row(2, "us", "b"));
    source.deleteKeys(2);

    shell(
        """
        git init -q --bare origin
        git() { command git -c user.name=test -c user.email=test@example.com "$@"; }
        git --git-dir=origin --work-tree="$0" add -A
        git --git-dir=origin --work-tree="$0" commit -qm "The checkout as it is"
        git clone -q "file://$PWD/origin" icewake
        mvn -B -f icewake -Dquick -Dmaven.test.skip install
        """);

    assertThat(work.resolve(".m2/repository/io/icewake"))
        .isDirectoryContaining("glob:**/icewake-sink")
        .isDirectoryContaining("glob:**/icewake-sink-flink-1.20");
    assertThat(shell("icewake/bin/icewake demo")).contains("Equal").doesNotContain("Exception");
    for (String line : List.of("2.1", "1.20")) {
      String output =
          shell(
              """
              cd icewake/examples/library
              mvn -B -q -Pflink-%1$s compile dependency:build-classpath -Dmdep.outputFile=jars
              echo "Jars: $(tr : '\\n' <jars | grep -o 'icewake-[^/]*jar' | xargs)"
              java %2$s -cp "target/classes:$(<jars)" example.Consumer %3$s/source %3$s/%1$s
              rm -r target
              """
                  .formatted(line, Program.QUICK_JVM, work));

      assertThat(output).containsOnlyOnce("+I").contains("+I 1 a");
      assertThat(first("Jars: (.*)", output).split(" ", -1))
          .hasSize(3)
          .allMatch(jar -> jar.contains("flink-1.20") == line.equals("1.20"));
      assertThat(TestTable.load(work.resolve(line)).rows()).isEqualTo(source.rows());
    }
  }

  /** As a user whose home is the scratch folder. */
  private static String shell(String script) throws Exception {
    String options = Program.QUICK_JVM + " -Duser.home=" + Workspace.folder("clone");
    return Program.start(
            "clone",
            Map.of("MAVEN_OPTS", options),
            List.of("bash", "-ec", script, Workspace.CHECKOUT))
        .finish(0);
  }
}
