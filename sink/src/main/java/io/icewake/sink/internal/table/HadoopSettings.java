package io.icewake.sink.internal.table;

import io.icewake.source.internal.table.Locations;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.flink.FlinkCatalogFactory;
import org.jspecify.annotations.Nullable;

/** The Hadoop configurations that Icewake makes for itself. */
public final class HadoopSettings {
  private HadoopSettings() {}

  /**
   * A local folder needs none of Hadoop's thousand defaults, which are slow to parse, and which
   * would be copied for every Parquet file and serialized with every address. Any other location,
   * or an unknown one, gets them along with the site files of {@code HADOOP_CONF_DIR}.
   */
  public static Configuration forLocation(@Nullable String location) {
    Configuration hadoop =
        location != null && Locations.isLocal(location)
            ? new Configuration(false)
            : FlinkCatalogFactory.clusterHadoopConf();
    hadoop.set("fs.file.impl", QuickLocalFileSystem.class.getName());
    // Hadoop's cache is keyed by scheme alone, and is shared with whatever else runs in the JVM.
    hadoop.setBoolean("fs.file.impl.disable.cache", true);
    return hadoop;
  }
}
