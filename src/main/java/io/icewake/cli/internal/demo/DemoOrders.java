package io.icewake.cli.internal.demo;

import io.icewake.cli.internal.process.Flink;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.sink.FlinkSink;
import org.apache.iceberg.types.Types;

/** A table with a key, written by Iceberg's own upsert sink. */
final class DemoOrders {
  private final TableAddress address;

  DemoOrders(Path folder) {
    address = TableAddresses.folder(folder.toString());
    address
        .create(Map.of())
        .updateSchema()
        .allowIncompatibleChanges()
        .addRequiredColumn("id", Types.IntegerType.get())
        .addColumn("item", Types.StringType.get())
        .addColumn("status", Types.StringType.get())
        .setIdentifierFields("id")
        .commit();
  }

  TableAddress address() {
    return address;
  }

  /** Makes one commit. */
  void write(Row... changes) throws Exception {
    StreamExecutionEnvironment env = Flink.environment().setParallelism(1);
    FlinkSink.forRow(
            env.fromData(changes), FlinkSchemaUtil.toResolvedSchema(address.load().schema()))
        .tableLoader(address.loader())
        .upsert(true)
        .append();
    Flink.run(env, "Write orders");
  }
}
