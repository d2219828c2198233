package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Secrets;
import io.icewake.source.internal.table.Locations;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.hadoop.SerializableConfiguration;

/** Makes addresses. Whichever it is, a Hadoop table on a local disk commits under a file lock. */
public final class TableAddresses {
  private TableAddresses() {}

  /** A Hadoop table in a folder as people type it. Without a scheme, the folder is local. */
  public static TableAddress folder(String location) {
    return folder(location, HadoopSettings.forLocation(location));
  }

  public static TableAddress folder(String location, Configuration hadoop) {
    return new FolderAddress(Locations.resolve(location), new SerializableConfiguration(hadoop));
  }

  /** The Hadoop tables directly below a folder. */
  public static NamespaceAddress folderOfTables(String location) {
    return new FolderNamespace(
        Locations.resolve(location),
        new SerializableConfiguration(HadoopSettings.forLocation(location)));
  }

  public static TableAddress inCatalog(CatalogLoader catalog, TableIdentifier table) {
    return new SharedCatalog(null, catalog, Secrets.none()).table(table);
  }

  /** The table behind a loader. It cannot be created through this address. */
  public static TableAddress of(TableLoader loader) {
    return loader instanceof AddressLoader ours ? ours.address() : new LoaderAddress(loader);
  }
}
