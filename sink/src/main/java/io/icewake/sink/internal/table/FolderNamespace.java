package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Secrets;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.hadoop.SerializableConfiguration;

/** A folder of Hadoop tables, and of more such folders. */
record FolderNamespace(String location, SerializableConfiguration hadoop)
    implements NamespaceAddress {
  @Override
  public String name() {
    return Secrets.none().redact(location);
  }

  @Override
  public List<String> tableNames() {
    return entries(this::isTable);
  }

  @Override
  public List<String> namespaceNames() {
    return entries(entry -> !isTable(entry) && isFolder(entry));
  }

  @Override
  public NamespaceAddress child(String name) {
    return new FolderNamespace(below(name), hadoop);
  }

  @Override
  public TableAddress table(String name) {
    return new FolderAddress(below(name), hadoop);
  }

  @Override
  public boolean exists() {
    try {
      return isFolder(new Path(location));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + name(), e);
    }
  }

  @Override
  public void create(Map<String, String> properties) {
    try {
      if (!folder().fileSystem().mkdirs(new Path(location))) {
        throw new IOException("The file system made no folder");
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot create " + name(), e);
    }
  }

  @Override
  public boolean isLocatedByName() {
    return true;
  }

  private interface EntryTest {
    boolean passes(Path entry) throws IOException;
  }

  private List<String> entries(EntryTest test) {
    try {
      List<String> names = new ArrayList<>();
      for (String entry : folder().visibleEntries(new Path(location))) {
        if (test.passes(new Path(location + "/" + entry))) {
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

  private boolean isTable(Path entry) throws IOException {
    return folder().fileSystem().exists(new Path(entry, "metadata"));
  }

  private boolean isFolder(Path entry) throws IOException {
    try {
      return folder().fileSystem().getFileStatus(entry).isDirectory();
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  private FolderAddress folder() {
    return new FolderAddress(location, hadoop);
  }

  private String below(String name) {
    if (!TargetLocations.isFolderName(name)) {
      throw new Refusal(
          "Cannot make a folder named %s in %s: exclude the table, or replicate it on its own",
          name, name());
    }
    return location + "/" + name;
  }
}
