package io.icewake.sink.internal.flink;

import io.icewake.sink.internal.schedule.JobListener;
import io.icewake.sink.internal.schedule.LoggingListener;
import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Finds a listener again from a job in the same JVM. In any other, the job reports to the log. */
public record ListenerHandle(UUID id) implements Serializable, AutoCloseable {
  private static final Map<UUID, JobListener> LISTENERS = new ConcurrentHashMap<>();

  public static ListenerHandle log() {
    return new ListenerHandle(UUID.randomUUID());
  }

  public static ListenerHandle of(JobListener listener) {
    ListenerHandle handle = log();
    LISTENERS.put(handle.id, listener);
    return handle;
  }

  JobListener find() {
    return LISTENERS.getOrDefault(id, new LoggingListener());
  }

  @Override
  public void close() {
    LISTENERS.remove(id);
  }
}
