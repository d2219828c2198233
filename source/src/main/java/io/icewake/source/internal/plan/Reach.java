package io.icewake.source.internal.plan;

import org.apache.iceberg.DataFile;

/** Says which of the data files that a window keeps are of concern to it. */
interface Reach {
  boolean isEmpty();

  boolean mayReach(ManifestSummary manifest);

  boolean reaches(Entry<DataFile> data);
}
