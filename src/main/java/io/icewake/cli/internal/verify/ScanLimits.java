package io.icewake.cli.internal.verify;

/** The threads and the heap that a scan may use. */
public record ScanLimits(int threads, long bytes) {
  public static ScanLimits of(int threads) {
    return new ScanLimits(threads, Runtime.getRuntime().maxMemory());
  }
}
