package io.icewake.source.internal.changelog.split;

import io.icewake.serializers.internal.TaskInput;
import io.icewake.serializers.internal.TaskOutput;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Splits and the enumerator's state, in the binary form of tasks. */
public record StateSerializer<T>(
    BiConsumer<T, TaskOutput> writer, BiFunction<Integer, TaskInput, T> reader)
    implements SimpleVersionedSerializer<T> {

  @Override
  public int getVersion() {
    return StateVersion.CURRENT;
  }

  @Override
  public byte[] serialize(T value) {
    return TaskOutput.toBytes(out -> writer.accept(value, out));
  }

  @Override
  public T deserialize(int version, byte[] bytes) {
    StateVersion.check(version, StateVersion.CURRENT);
    return TaskInput.fromBytes(bytes, in -> reader.apply(version, in));
  }
}
