package io.icewake.testing;

/** How a random test has its key index. */
public enum IndexState {
  ON(1_000_000_000),
  OFF(0),
  /** Room on disk for a few, so that they are evicted and built again. */
  EVICTED(400);

  public final long bytes;

  IndexState(long bytes) {
    this.bytes = bytes;
  }

  /** In a rhythm of its own, so that it meets every other choice that a seed makes. */
  public static IndexState of(long seed) {
    return values()[Math.floorMod(seed + Math.floorDiv(seed, 3), 3)];
  }
}
