package io.icewake.source.internal.base;

import io.icewake.serializers.internal.Line;
import java.util.Optional;

/** The check that every way into Icewake begins with. */
public final class Jars {
  private Jars() {}

  /** Refuses a Flink or an Iceberg that these jars were not built for. */
  public static void check() {
    Line.builtFor()
        .misfit()
        .ifPresent(
            message -> {
              throw new Refusal("%s", message);
            });
  }

  /** The same for the command line, as a message. Every command needs Hadoop too. */
  public static Optional<String> misfitForCommands() {
    return Line.builtFor().misfit().or(Jars::missingHadoop);
  }

  private static Optional<String> missingHadoop() {
    return Jars.class.getClassLoader().getResource("org/apache/hadoop/conf/Configuration.class")
            != null
        ? Optional.empty()
        : Optional.of(
            "Cannot start: Hadoop is not on the class path. Copy hadoop-* and commons-logging-* from the tarball's lib/ folder to Flink's, or set HADOOP_CLASSPATH");
  }
}
