package io.icewake.sink.internal.table;

import io.icewake.source.internal.table.ForwardingOperations;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.common.DynClasses;
import org.apache.iceberg.rest.RESTCatalog;

/** How a table's catalog takes a commit. */
public enum CommitStyle {
  /** It swaps whole metadata files, so it stores anything and refuses every stale commit. */
  SWAP,
  /** A REST catalog applies a list of updates, if the few facts that they assert still hold. */
  UPDATES,
  /** The table is a draft, and a REST catalog takes its first metadata file whole. */
  REGISTRATION;

  public static CommitStyle of(TableOperations table) {
    if (table instanceof ForwardingOperations wrapper) {
      return of(wrapper.table());
    } else if (table instanceof DraftOperations) {
      return REGISTRATION;
    }
    // The class is not public.
    return restOperations().isInstance(table) ? UPDATES : SWAP;
  }

  private static Class<?> restOperations() {
    return DynClasses.builder()
        .loader(RESTCatalog.class.getClassLoader())
        .impl("org.apache.iceberg.rest.RESTTableOperations")
        .build();
  }
}
