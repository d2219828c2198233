package io.icewake.source.internal.keys;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a process keeps its key indexes, and how much of them.
 *
 * @param folder null for {@code java.io.tmpdir}
 * @param bytes null for a share of the folder's free space. Zero turns the index off.
 */
public record IndexSettings(@Nullable String folder, @Nullable Long bytes) implements Serializable {
  public static final String FOLDER_HELP =
      "Where each process keeps its key index. Default: the temporary folder.";
  public static final String SIZE_HELP =
      "The most disk that the key index takes in each process, as in 50GB. 0 turns it off. Default: 10GB, or a quarter of the free space if that is less.";

  static final long MOST_BY_DEFAULT = 10_000_000_000L;

  /** Refuses what can be no folder on any machine. */
  @CanIgnoreReturnValue
  public static String parseFolder(String typed) {
    if (typed.isBlank() || typed.contains("://") || typed.strip().startsWith("~")) {
      throw new IllegalArgumentException(
          "give the path of a folder on a local disk, without a scheme or ~");
    }
    return Path.of(typed.strip()).toString();
  }

  public boolean isOff() {
    return bytes != null && bytes == 0;
  }

  /** Refuses a folder that was named, and that this process cannot write to. */
  public void checkFolder(Object option) {
    if (folder != null && !isOff()) {
      try {
        IndexFolder.of(this).newFile().close();
      } catch (IOException e) {
        throw new Refusal(
            "Cannot write to %s (%s). Give %s a folder on a local disk, or leave it out",
            folder, Faults.describe(e), option);
      }
    }
  }
}
