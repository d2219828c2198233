package io.icewake.sink.internal.verify;

import io.icewake.source.internal.base.MemoryBudget;

/** The threads and the memory that a scan may use. */
record ScanLimits(int threads, MemoryBudget memory) {
  static ScanLimits of(int threads) {
    return new ScanLimits(threads, MemoryBudget.shared());
  }
}
