package io.icewake.sink.internal.mirror;

import io.icewake.sink.internal.kind.WorkFolder;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.Table;

/**
 * Where a mirror may write and delete: its location, and the folders that an old primary was told
 * to write to. Any other place may be another table's.
 */
record OwnFolders(List<String> folders) implements Serializable {
  private static final Pattern SCHEME = Pattern.compile("^[\\w+.-]+:");

  static OwnFolders of(Table mirror, MirrorPaths paths) {
    return new OwnFolders(
        Stream.of(paths.root(), WorkFolder.dataFolder(mirror), WorkFolder.metadataFolder(mirror))
            .map(folder -> withoutScheme(folder) + "/")
            .toList());
  }

  boolean hold(String location) {
    String path = withoutScheme(location);
    return folders.stream().anyMatch(path::startsWith) && !path.contains("/../");
  }

  private static String withoutScheme(String location) {
    return StringUtils.stripStart(SCHEME.matcher(location).replaceFirst(""), "/");
  }
}
