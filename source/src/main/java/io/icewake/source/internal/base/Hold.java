package io.icewake.source.internal.base;

import java.util.List;

/** Keeps something open until it is closed. */
public interface Hold extends AutoCloseable {
  Hold NONE = () -> {};

  static Hold all(List<Hold> holds) {
    return () -> holds.forEach(Hold::close);
  }

  @Override
  void close();
}
