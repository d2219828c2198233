package io.icewake.source.internal.base;

/** A catalog or a store is out of reach, and can be expected back. */
public class Outage extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Outage(String message) {
    super(message);
  }
}
