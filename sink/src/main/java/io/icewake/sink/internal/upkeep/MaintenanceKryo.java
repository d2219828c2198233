package io.icewake.sink.internal.upkeep;

import com.esotericsoftware.kryo.Serializer;
import org.apache.flink.api.java.typeutils.runtime.kryo.JavaSerializer;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.actions.RewriteFileGroup;

/**
 * Two names that must stay. Release 0.1.0 registered these serializers for the whole job, so all
 * Kryo state in its savepoints names them, and does not restore without them.
 */
public final class MaintenanceKryo {
  private MaintenanceKryo() {}

  public static final class Tables extends JavaSerializer<SerializableTable> {}

  /** Groups only travelled between operators, and no state holds one. */
  public abstract static class Groups extends Serializer<RewriteFileGroup> {}
}
