package io.icewake.source.internal.keys;

/** Reads the metrics of some indexes. */
public final class IndexFigures {
  private IndexFigures() {}

  public static long of(KeyIndexes indexes, String name) {
    return indexes.figures().stream()
        .filter(figure -> figure.name().startsWith("icewake.index." + name))
        .findFirst()
        .orElseThrow()
        .value()
        .getAsLong();
  }
}
