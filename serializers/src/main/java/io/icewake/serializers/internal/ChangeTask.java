package io.icewake.serializers.internal;

/** One piece of the difference between two snapshots, which a worker can read on its own. */
public sealed interface ChangeTask permits DataChangeTask, KeyDeleteTask, TwinTask {
  /** The bytes of the task's own file that it covers. */
  long length();

  /** The location of the task's own file. */
  String location();
}
