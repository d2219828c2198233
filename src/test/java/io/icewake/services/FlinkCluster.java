package io.icewake.services;

import static io.icewake.services.Web.first;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionFactory;

/** A stock standalone Flink, set up as the manual says, in which every part is a process. */
final class FlinkCluster implements AutoCloseable {
  private static final String SETTINGS =
      """
      env.java.opts.all: --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED %s
      jobmanager.bind-host: 127.0.0.1
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.rpc.port: %d
      jobmanager.memory.process.size: 1600m
      taskmanager.bind-host: 127.0.0.1
      taskmanager.host: 127.0.0.1
      taskmanager.memory.process.size: 1728m
      taskmanager.numberOfTaskSlots: %5$d
      taskmanager.load-balance.mode: SLOTS
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      rest.port: %d
      io.tmp.dirs: %4$s
      web.tmpdir: %4$s
      heartbeat.interval: 1s
      parallelism.default: %6$d
      metrics.fetcher.update-interval: 500ms
      """;

  private final FlinkLine line;
  private final String name;
  private final PushGateway gateway = new PushGateway();
  private final Path home;
  private final int slots;
  private final int port = Workspace.freePort();
  private final List<Program> taskManagers = new ArrayList<>();
  private final Program jobManager;

  static FlinkCluster session(FlinkLine line) throws Exception {
    return session(line, "");
  }

  /** The same with more jars, which the commands put into its {@code lib}. */
  static FlinkCluster session(FlinkLine line, String commands) throws Exception {
    return new FlinkCluster(line, 2, 1, commands, "jobmanager.sh", List.of());
  }

  /** A session in which each job spreads over both TaskManagers, and all of them fit on one. */
  static FlinkCluster sessionFor(int jobs) throws Exception {
    return new FlinkCluster(FlinkLine.V2_1, 2 * jobs, 2, "", "jobmanager.sh", List.of());
  }

  /** A cluster whose JobManager runs the command itself. */
  static FlinkCluster application(Object... arguments) throws Exception {
    List<Object> options =
        new ArrayList<>(List.of("--jars", FlinkLine.V2_1.jobJar().toUri(), "--"));
    options.addAll(List.of(arguments));
    return new FlinkCluster(FlinkLine.V2_1, 2, 1, "", "standalone-job.sh", options);
  }

  private FlinkCluster(
      FlinkLine line,
      int slots,
      int parallelism,
      String moreJars,
      String script,
      List<Object> options)
      throws Exception {
    this.line = line;
    this.name = line.folder + "-" + port;
    this.slots = slots;
    this.home = Workspace.folder(name);
    Program.run(name, "cp", "-R", Workspace.INSTALLED.resolve(line.folder) + "/.", home);
    Path plugins = Workspace.INSTALLED.resolve(line.folder + "-parts/pyflink/plugins");
    Program.run(
        name,
        "cp",
        "-R",
        plugins.resolve("metrics-prometheus"),
        Workspace.folder(name + "/plugins"));
    Files.writeString(
        home.resolve("conf/config.yaml"),
        SETTINGS.formatted(
                Program.QUICK_JVM,
                Workspace.freePort(),
                port,
                Workspace.folder(name + "/tmp"),
                slots,
                parallelism)
            + gateway.settings());
    for (String jar : Workspace.classPath(line.folder).split(":", -1)) {
      String file = Path.of(jar).getFileName().toString();
      if (file.matches("(flink-|kafka-|jackson-).*")) {
        String folder = file.contains("gateway") ? "opt" : "lib";
        Files.createSymbolicLink(home.resolve(folder).resolve(file), Path.of(jar));
      }
    }
    shell(Cli.home(), Manual.script("docs/cluster.md", line.title) + moreJars);
    List<Object> command =
        new ArrayList<>(List.of(home.resolve("bin/" + script), "start-foreground"));
    command.addAll(options);
    jobManager = start(command.toArray());
  }

  Program jobManager() {
    return jobManager;
  }

  void addTaskManager() throws IOException {
    taskManagers.add(start(home.resolve("bin/taskmanager.sh"), "start-foreground"));
  }

  void awaitTwoTaskManagers() throws IOException {
    while (taskManagers.size() < 2) {
      addTaskManager();
    }
    jobManager
        .whileAlive()
        .ignoreExceptions()
        .until(
            () ->
                get("/overview")
                    .contains(
                        "\"taskmanagers\":2,\"slots-total\":%1$d,\"slots-available\":%1$d"
                            .formatted(2 * slots)));
  }

  void killATaskManager() {
    taskManagers.remove(0).close();
  }

  /** Submits the job jar detached, and returns the id of the job. */
  String submit(Object... arguments) throws Exception {
    return first("JobID (\\w+)", flinkRun(List.of("-d"), arguments).finish(0));
  }

  /** Runs commands of the manual in a folder, and returns their output. */
  String shell(Path folder, String script) throws Exception {
    String prelude =
        "cd \"$0\"; PATH=$FLINK_HOME/bin:$PATH; mvn() { command mvn --offline \"$@\"; }\n";
    return start("bash", "-ec", prelude + script, folder).finish(0);
  }

  /** Stops a job, and returns its savepoint. */
  String stop(String job) throws Exception {
    Path savepoints = Workspace.folder("savepoints");
    return first("Path: (\\S+)", shell(savepoints, "flink stop -p \"file://$PWD\" " + job));
  }

  Path lib() {
    return home.resolve("lib");
  }

  /** What its Prometheus reporters last sent. */
  String export() {
    return gateway.export();
  }

  Program flinkRun(List<String> options, Object... arguments) throws Exception {
    return flinkRun(line.jobJar(), options, arguments);
  }

  Program flinkRun(Path jar, List<String> options, Object... arguments) throws Exception {
    List<Object> command = new ArrayList<>(List.of(home.resolve("bin/flink"), "run"));
    command.addAll(options);
    command.add(jar);
    command.addAll(List.of(arguments));
    return start(command.toArray());
  }

  /** Runs a script in the SQL client, which reports an error only in its output. */
  String sql(String script) throws Exception {
    Path file = Files.writeString(home.resolve("script.sql"), script);
    String output =
        start(home.resolve("bin/sql-client.sh"), "-hist", home.resolve("history"), "-f", file)
            .finish(0);
    assertThat(output).doesNotContain("[ERROR]");
    return output;
  }

  /** A wait that fails at once if any job or table fails for good. */
  ConditionFactory whileHealthy() {
    return jobManager
        .whileAlive()
        .failFast(
            () -> {
              assertThat(get("/jobs")).as("see %s", jobManager.log()).doesNotContain("FAILED");
              assertThat(
                      jobManager
                          .output()
                          .lines()
                          .filter(logged -> logged.contains("ERROR io.icewake")))
                  .isEmpty();
            });
  }

  void cancelJobs() throws Exception {
    Matcher job =
        Pattern.compile("\"id\":\"(\\w+)\",\"status\":\"(RUNNING|RESTARTING)")
            .matcher(get("/jobs"));
    while (job.find()) {
      get("/jobs/" + job.group(1) + "/yarn-cancel");
    }
  }

  String get(String path) throws IOException {
    return Web.get("http://127.0.0.1:" + port + path);
  }

  double metric(String path, String name) throws IOException {
    String id = first("\"id\":\"([^\"]*" + name + ")\"", get(path));
    return Double.parseDouble(
        first("\"value\":\"([^\"]+)\"", get(path + "?get=" + URLEncoder.encode(id, UTF_8))));
  }

  private Program start(Object... command) throws IOException {
    return Program.start(
        name,
        Map.of("FLINK_HOME", home.toString(), "FLINK_PID_DIR", home.toString()),
        List.of(command));
  }

  @Override
  public void close() {
    taskManagers.forEach(Program::close);
    jobManager.close();
    gateway.close();
  }
}
