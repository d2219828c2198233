package io.icewake.source.internal.read;

import io.icewake.serializers.internal.DataChangeTask;
import java.util.BitSet;

/** The rows of one file that a search for twins has found. */
public final class Twins {
  final DataChangeTask task;
  final BitSet positions = new BitSet();

  Twins(DataChangeTask task) {
    this.task = task;
  }
}
