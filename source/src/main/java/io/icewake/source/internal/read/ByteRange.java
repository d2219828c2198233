package io.icewake.source.internal.read;

import io.icewake.serializers.internal.DataChangeTask;

/** Part of a file. Ranges that tile a file share out its rows, each row to exactly one of them. */
record ByteRange(long start, long end) {
  static final ByteRange WHOLE = new ByteRange(0, Long.MAX_VALUE);

  /** A file's last range has no end, as the file may be longer than the table records. */
  static ByteRange of(DataChangeTask task) {
    long end = task.start() + task.length();
    return new ByteRange(task.start(), end >= task.file().fileSizeInBytes() ? Long.MAX_VALUE : end);
  }

  ByteRange within(long length) {
    return new ByteRange(Math.min(start, length), Math.min(end, length));
  }

  boolean covers(long length) {
    return start == 0 && end >= length;
  }
}
