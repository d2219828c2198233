package example;

import io.icewake.sink.Replication;
import io.icewake.source.IcewakeSource;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.flink.TableLoader;

/** Replicates the table in the first folder into the second, and prints the replica's changelog. */
public class Consumer {
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.getExecutionEnvironment(
            Configuration.fromMap(
                Map.of(
                    "jobmanager.bind-host", "127.0.0.1",
                    "taskmanager.bind-host", "127.0.0.1",
                    "rest.bind-address", "127.0.0.1")));

    Replication.between(args[0], args[1]).once().appendTo(env);
    env.execute();

    IcewakeSource.forRowData()
        .tableLoader(TableLoader.fromHadoopTable(args[1]))
        .streaming(false)
        .buildStream(env)
        .map(row -> row.getRowKind().shortString() + " " + row.getInt(0) + " " + row.getString(2))
        .print();
    env.execute();
  }
}
