package io.icewake.sink.internal.catalog;

import io.icewake.source.internal.base.Faults;

/** Tells a catalog that is away from one that only keeps a single table or view from us. */
final class Outages {
  private Outages() {}

  static boolean isGeneral(Throwable failure) {
    return Faults.classify(failure) == Faults.Kind.OUTAGE && !isDenial(failure);
  }

  /** A denial is classed as an outage, as credentials may be in renewal. Only its words differ. */
  static boolean isDenial(Throwable failure) {
    return Faults.isRejected(failure)
        || Faults.describe(failure).contains("credentials were rejected");
  }
}
