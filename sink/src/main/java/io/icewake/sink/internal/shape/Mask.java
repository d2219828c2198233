package io.icewake.sink.internal.shape;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What stands in a column's place. Null stays null. */
public enum Mask {
  SHA256,
  HMAC_SHA256,
  NULLIFY;

  public static Optional<Mask> named(String name) {
    return Stream.of(values()).filter(mask -> mask.name().equalsIgnoreCase(name)).findFirst();
  }

  public boolean hashes() {
    return this != NULLIFY;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
