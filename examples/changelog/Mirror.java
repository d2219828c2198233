import io.icewake.source.IcewakeSource;
import java.time.Duration;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.sink.FlinkSink;

/** Keeps a table with the key {@code id} in step with another: {@code Mirror SOURCE TARGET}. */
public final class Mirror {
  private Mirror() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(10_000);
    add(env, TableLoader.fromHadoopTable(args[0]), TableLoader.fromHadoopTable(args[1]));
    env.execute("Mirror");
  }

  public static void add(StreamExecutionEnvironment env, TableLoader source, TableLoader target) {
    // With FlinkSource in place of IcewakeSource, this job would miss every update and delete.
    DataStream<RowData> changes =
        IcewakeSource.forRowData()
            .env(env)
            .tableLoader(source)
            .streaming(true)
            .monitorInterval(Duration.ofSeconds(1))
            .uidPrefix("changes")
            .build();

    FlinkSink.forRowData(changes)
        .tableLoader(target)
        .equalityFieldColumns(List.of("id"))
        .uidPrefix("copy")
        .append();
  }
}
