package io.icewake.sink.internal.flink;

import io.icewake.sink.internal.schedule.JobLimits;
import io.icewake.sink.internal.schedule.ReplicationSpec;
import io.icewake.source.internal.keys.KeyIndexes;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** The whole of a replication job: its enumerator plans and commits, and its readers write. */
record ReplicaSource(List<ReplicationSpec> specs, ListenerHandle listener)
    implements Source<Long, SourceSplit, NoState> {
  @Override
  public Boundedness getBoundedness() {
    return specs.stream().allMatch(ReplicationSpec::once)
        ? Boundedness.BOUNDED
        : Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Long, SourceSplit> createReader(SourceReaderContext context) {
    return new ReplicaReader(
        context,
        JobLimits.forWorker(specs, context.currentParallelism()),
        KeyIndexes.open(JobLimits.index(specs)));
  }

  @Override
  public SplitEnumerator<SourceSplit, NoState> createEnumerator(
      SplitEnumeratorContext<SourceSplit> context) {
    return new ReplicaEnumerator(context, specs, listener.find());
  }

  @Override
  public SplitEnumerator<SourceSplit, NoState> restoreEnumerator(
      SplitEnumeratorContext<SourceSplit> context, NoState state) {
    return createEnumerator(context);
  }

  @Override
  public SimpleVersionedSerializer<NoState> getEnumeratorCheckpointSerializer() {
    return new NoState.Serializer();
  }

  @Override
  public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
    return new SimpleVersionedSerializer<>() {
      @Override
      public int getVersion() {
        return 1;
      }

      @Override
      public byte[] serialize(SourceSplit split) {
        throw new UnsupportedOperationException("A replication has no splits");
      }

      @Override
      public SourceSplit deserialize(int version, byte[] bytes) {
        throw new UnsupportedOperationException("A replication has no splits");
      }
    };
  }
}
