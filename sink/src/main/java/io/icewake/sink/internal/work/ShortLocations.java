package io.icewake.sink.internal.work;

import java.util.regex.Pattern;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.LocationProvider;

/** Leaves a partition's folders out of a file's path where no file system could make them. */
record ShortLocations(LocationProvider locations) implements LocationProvider {
  private static final Pattern FOLDERS = Pattern.compile("/");
  private static final int MAX_NAME_BYTES = 255;

  /** The longest key on S3. */
  private static final int MAX_PATH_BYTES = 1024;

  @Override
  public String newDataLocation(String fileName) {
    return locations.newDataLocation(fileName);
  }

  @Override
  public String newDataLocation(PartitionSpec spec, StructLike partition, String fileName) {
    String location = locations.newDataLocation(spec, partition, fileName);
    // Iceberg escapes the partition's values, so each of their characters is a byte.
    boolean fits =
        location.length() <= MAX_PATH_BYTES
            && FOLDERS.splitAsStream(location).allMatch(name -> name.length() <= MAX_NAME_BYTES);
    return fits ? location : newDataLocation(fileName);
  }
}
