package io.icewake.sink.internal.flink;

import org.apache.flink.core.io.SimpleVersionedSerializer;

/** What a checkpoint holds of a replication. The position is in the replica itself. */
enum NoState {
  INSTANCE;

  static final class Serializer implements SimpleVersionedSerializer<NoState> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(NoState state) {
      return new byte[0];
    }

    @Override
    public NoState deserialize(int version, byte[] bytes) {
      return INSTANCE;
    }
  }
}
