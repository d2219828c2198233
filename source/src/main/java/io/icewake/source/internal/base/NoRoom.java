package io.icewake.source.internal.base;

/** Other tables hold the memory that a plan needs. Drop the plan, wait for room, and start over. */
public final class NoRoom extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final long bytes;

  NoRoom(long bytes) {
    super("No room for a plan of " + bytes + " bytes");
    this.bytes = bytes;
  }

  /** What to wait for. */
  public long bytes() {
    return bytes;
  }
}
