package io.icewake.serializers.internal;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import java.io.EOFException;

/** A serializer of immutable values for Kryo 2. */
public abstract class KryoAdapter<T> extends Serializer<T> {
  KryoAdapter() {
    super(/* acceptsNull= */ false, /* immutable= */ true);
  }

  /** Flink turns this into the EOFException that its own code expects. */
  static KryoException truncated(String message) {
    return new KryoException(message, new EOFException(message));
  }

  abstract T read(Input input);

  @Override
  public T read(Kryo kryo, Input input, Class<T> type) {
    return read(input);
  }
}
