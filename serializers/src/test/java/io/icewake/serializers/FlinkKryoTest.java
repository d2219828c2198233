package io.icewake.serializers;

import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.expressions.Expressions.notEqual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.esotericsoftware.kryo.KryoException;
import io.icewake.testing.Rows;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.EOFException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.util.InstantiationUtil;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class FlinkKryoTest {
  private static final TypeInformation<FileScanTask> TYPE = TypeInformation.of(FileScanTask.class);

  private static TestTable orders;
  private static FileScanTask withDeletes;

  @BeforeAll
  static void writeUpserts(@TempDir Path folder) {
    orders = TestTable.at(folder).partitionBy(spec -> spec.bucket("id", 2)).create();
    orders.append(row(1, "eu", "a"), row(2, "eu", "b"), row(3, "us", "c"), row(4, "us", "d"));
    orders.upsert(row(1, "eu", "A"), row(3, "us", "C"));
    orders.positionDelete(row -> row.get(0).equals(2));
    withDeletes =
        Planned.files(orders.table()).stream()
            .filter(task -> task.deletes().size() == 2)
            .findFirst()
            .orElseThrow();
  }

  @Test
  @Tag("flink-2.1")
  void theUnmodifiableMapsOfADeleteFileNoLongerBreakKryo() throws IOException {
    assertThat(ManagementFactory.getRuntimeMXBean().getInputArguments())
        .noneMatch(argument -> argument.contains("add-opens"));
    TypeSerializer<FileScanTask> stock = serializer(new Configuration());
    TypeSerializer<FileScanTask> ours = serializer(registered());

    assertThatThrownBy(() -> read(stock, write(stock))).isInstanceOf(KryoException.class);
    assertThat(Facts.of(read(ours, write(ours)))).isEqualTo(Facts.of(withDeletes));
    assertThat(Facts.of(ours.copy(withDeletes))).isEqualTo(Facts.of(withDeletes));
  }

  @Test
  @Timeout(60)
  void tasksCrossADataStreamAndStillReadTheTable() throws Exception {
    Table table = orders.table();
    List<FileScanTask> sent =
        Planned.all(table.newScan().includeColumnStats().filter(notEqual("id", 9)).planTasks())
            .stream()
            .flatMap(combined -> combined.files().stream())
            .toList();

    List<FileScanTask> received =
        SharedCluster.environment(2, registered())
            .fromData(sent, TYPE)
            .keyBy(task -> task.file().location())
            .map(task -> task, TYPE)
            .executeAndCollect(100);

    assertThat(received)
        .map(Facts::of)
        .containsExactlyInAnyOrderElementsOf(sent.stream().map(Facts::of).toList());
    assertThat(
            Rows.copyOf(
                received.stream()
                    .flatMap(task -> StockReader.liveRows(table, task, table.schema()).stream())
                    .map(live -> live.values())
                    .toList()))
        .isEqualTo(Rows.of(row(1, "eu", "A"), row(3, "us", "C"), row(4, "us", "d")));
  }

  @Test
  void truncatedBytesEndAsFlinkExpects() throws IOException {
    TypeSerializer<FileScanTask> serializer = serializer(registered());
    byte[] bytes = write(serializer);

    assertThatThrownBy(() -> read(serializer, Arrays.copyOf(bytes, bytes.length - 1)))
        .isInstanceOf(EOFException.class)
        .hasMessageContaining("truncated");
  }

  @Test
  void registeringTwiceKeepsTheUsersOwnEntriesAndAddsEachTypeOnce() {
    Configuration configuration = new Configuration();
    configuration.setString(
        PipelineOptions.SERIALIZATION_CONFIG.key(), "[{java.util.BitSet: {type: kryo}}]");

    IcewakeKryo.register(configuration);
    IcewakeKryo.register(configuration);

    SerializerConfigImpl config = configured(configuration);
    assertThat(config.getRegisteredKryoTypes()).containsExactly(BitSet.class);
    assertThat(config.getDefaultKryoSerializerClasses()).containsKey(FileScanTask.class);
  }

  private static Configuration registered() {
    Configuration configuration = new Configuration();
    IcewakeKryo.register(configuration);
    return configuration;
  }

  private static SerializerConfigImpl configured(Configuration configuration) {
    SerializerConfigImpl config = new SerializerConfigImpl();
    config.configure(configuration, FlinkKryoTest.class.getClassLoader());
    return config;
  }

  private static TypeSerializer<FileScanTask> serializer(Configuration configuration) {
    return TYPE.createSerializer(configured(configuration));
  }

  private static byte[] write(TypeSerializer<FileScanTask> serializer) throws IOException {
    return InstantiationUtil.serializeToByteArray(serializer, withDeletes);
  }

  private static FileScanTask read(TypeSerializer<FileScanTask> serializer, byte[] bytes)
      throws IOException {
    return InstantiationUtil.deserializeFromByteArray(serializer, bytes);
  }
}
