package io.icewake.serializers.internal;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.KryoBufferUnderflowException;

/** A serializer of immutable values for Kryo 5. */
public abstract class KryoAdapter<T> extends Serializer<T> {
  KryoAdapter() {
    super(/* acceptsNull= */ false, /* immutable= */ true);
  }

  /** Flink turns this into the EOFException that its own code expects. */
  static KryoException truncated(String message) {
    return new KryoBufferUnderflowException(message);
  }

  abstract T read(Input input);

  @Override
  public T read(Kryo kryo, Input input, Class<? extends T> type) {
    return read(input);
  }
}
