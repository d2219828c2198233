package io.icewake.services;

import java.nio.file.Path;

/** A line of Flink that the tarball has jars for. */
enum FlinkLine {
  V2_1("flink", "Flink 2.1"),
  V1_20("flink-1.20", "Flink 1.20");

  /** Its folder in the tarball, and among the installed services. */
  final String folder;

  final String title;

  FlinkLine(String folder, String title) {
    this.folder = folder;
    this.title = title;
  }

  Path jobJar() throws Exception {
    return Cli.home().resolve(folder).resolve("icewake-" + Workspace.VERSION + "-job.jar");
  }

  Path connectorJar() throws Exception {
    return Cli.home()
        .resolve(folder)
        .resolve("icewake-source-" + Workspace.VERSION + "-flink-lib.jar");
  }
}
