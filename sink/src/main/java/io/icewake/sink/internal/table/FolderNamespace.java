package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Secrets;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.hadoop.SerializableConfiguration;

/** The Hadoop tables directly below a folder. */
record FolderNamespace(String location, SerializableConfiguration hadoop)
    implements NamespaceAddress {
  @Override
  public String name() {
    return Secrets.none().redact(location);
  }

  @Override
  public List<String> tableNames() {
    FolderAddress folder = new FolderAddress(location, hadoop);
    FileSystem files = folder.fileSystem();
    try {
      List<String> names = new ArrayList<>();
      for (String entry : folder.visibleEntries(new Path(location))) {
        if (files.exists(new Path(location + "/" + entry + "/metadata"))) {
          names.add(entry);
        }
      }
      return names;
    } catch (FileNotFoundException e) {
      throw new Refusal("Cannot list the tables in %s: the folder does not exist", name());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot list the tables in " + name(), e);
    }
  }

  @Override
  public TableAddress table(String name) {
    // The name may come from a catalog, which allows names that would lead out of the folder.
    if (name.contains("/") || name.startsWith(".")) {
      throw new Refusal(
          "Cannot make a folder named %s in %s: exclude the table, or replicate it on its own",
          name, name());
    }
    return new FolderAddress(location + "/" + name, hadoop);
  }
}
