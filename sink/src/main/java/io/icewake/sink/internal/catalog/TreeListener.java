package io.icewake.sink.internal.catalog;

/** Hears what a pass over namespaces and views does. Each name is the source's. */
public interface TreeListener {
  /**
   * Tells of a write, or in a preview of one that is due.
   *
   * @param change as in "create the view dr.shop.sales"
   * @param done the same in the past tense
   */
  void changed(String name, String change, String done);

  /** Called in every pass in which it holds. */
  void warned(String name, String warning);

  /** The pass goes on with the rest. */
  void failed(String name, RuntimeException failure);
}
