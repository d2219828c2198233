package io.icewake.source.internal.changelog;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.changelog.pair.PairOperator;
import io.icewake.source.internal.changelog.rows.Chunk;
import io.icewake.source.internal.changelog.spec.ChangelogOptions;
import io.icewake.source.internal.changelog.spec.ChangelogRequest;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.spec.Checkpoints;
import io.icewake.source.internal.changelog.spec.RowShape;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.BasicTypeInfo;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/** Adds a changelog to a job: the readers, a shuffle by key, and the operator that pairs. */
public final class ChangelogTopology {
  /** Flink's least default for the number of key groups. */
  private static final int MIN_BUCKETS = 128;

  /** Each commit waits this long for its watermark, so it is far below Flink's default. */
  private static final long BUFFER_TIMEOUT_MILLIS = 5;

  private ChangelogTopology() {}

  /**
   * A stream that keeps each key's changes in order. With no key it keeps all of them in order, as
   * a sink may well go by columns that the table does not declare.
   *
   * @param uids gives an operator its uid, if any, from its role
   */
  public static SingleOutputStreamOperator<RowData> byKey(
      StreamExecutionEnvironment environment,
      ChangelogRequest request,
      Function<String, Optional<String>> uids) {
    return build(
        environment, request, shape -> shape.keyIds().isEmpty() ? 1 : buckets(environment), uids);
  }

  /** For SQL, which knows when it has no key, and then needs only equal rows in order. */
  public static SingleOutputStreamOperator<RowData> byKeyOrRow(
      StreamExecutionEnvironment environment,
      ChangelogRequest request,
      Function<String, Optional<String>> uids) {
    return build(environment, request, shape -> buckets(environment), uids);
  }

  private static SingleOutputStreamOperator<RowData> build(
      StreamExecutionEnvironment environment,
      ChangelogRequest request,
      ToIntFunction<RowShape> buckets,
      Function<String, Optional<String>> uids) {
    check(environment);
    // A JobManager that takes over builds the job again, and only then finds its checkpoint.
    boolean restoring =
        environment.getConfiguration().getOptional(StateRecoveryOptions.SAVEPOINT_PATH).isPresent()
            || !environment
                .getConfiguration()
                .get(HighAvailabilityOptions.HA_MODE)
                .equalsIgnoreCase("none");
    ChangelogSpec spec = ChangelogSpec.of(request, buckets, restoring);

    DataStreamSource<byte[]> chunks =
        environment.fromSource(
            new ChangelogSource(spec, UUID.randomUUID()),
            WatermarkStrategy.noWatermarks(),
            "Icewake " + spec.tableName(),
            PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
    chunks.setBufferTimeout(BUFFER_TIMEOUT_MILLIS);
    spec.options().getOptional(ChangelogOptions.READ_PARALLELISM).ifPresent(chunks::setParallelism);
    uids.apply("read").ifPresent(chunks::uid);

    KeyedStream<byte[], Integer> shuffled = chunks.keyBy(Chunk::key, BasicTypeInfo.INT_TYPE_INFO);
    Checkpoints.keepAligned(
        ((PartitionTransformation<?>) shuffled.getTransformation()).getPartitioner());

    SingleOutputStreamOperator<RowData> changes =
        shuffled.transform(
            "Order and pair", InternalTypeInfo.of(spec.outputType()), new PairOperator(spec));
    uids.apply("pair").ifPresent(changes::uid);
    return changes;
  }

  private static int buckets(StreamExecutionEnvironment environment) {
    return Math.max(MIN_BUCKETS, environment.getMaxParallelism());
  }

  private static void check(StreamExecutionEnvironment environment) {
    if (environment.getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
        == RuntimeExecutionMode.BATCH) {
      throw new Refusal(
          "Cannot read a changelog in batch mode: set 'execution.runtime-mode' to STREAMING, and give an end if you want one");
    }
    Checkpoints.check(environment.getConfiguration());
  }
}
