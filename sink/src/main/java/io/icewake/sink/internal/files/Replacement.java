package io.icewake.sink.internal.files;

import static java.util.stream.Collectors.toSet;

import io.icewake.sink.internal.work.Written;
import io.icewake.source.internal.plan.FileChanges;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/** Turns what the workers hand back into a commit. They also hand back what they found in order. */
final class Replacement {
  private Replacement() {}

  /** The deletes are those that go, unless they come back. */
  static Function<Written, FileChanges> following(
      List<DataFile> removed, List<DeleteFile> deletes) {
    return written ->
        new FileChanges(
            removed,
            written.data(),
            minus(deletes, written.deletes(), Replacement::identity),
            minus(written.deletes(), deletes, Replacement::identity));
  }

  /** Of all that the target holds, only the data files that come back stay. */
  static Function<Written, FileChanges> loading(Inventory present) {
    List<DataFile> data = present.dataFiles();
    List<DeleteFile> deletes = present.deleteFiles();
    return written ->
        new FileChanges(
            minus(data, written.data(), DataFile::location),
            minus(written.data(), data, DataFile::location),
            deletes,
            written.deletes());
  }

  private static <F> List<F> minus(List<F> files, List<F> others, Function<F, ?> identity) {
    Set<?> known = others.stream().map(identity).collect(toSet());
    return files.stream().filter(file -> !known.contains(identity.apply(file))).toList();
  }

  private static List<?> identity(DeleteFile file) {
    return Arrays.asList(file.location(), file.contentOffset());
  }
}
