package io.icewake.sink.internal.mirror;

import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.source.internal.file.StoredFile;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import io.icewake.source.internal.store.FileCopy;
import java.io.IOException;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/**
 * Copies or rewrites one file for a mirror, unless that has it. Any number of threads may use it.
 */
final class MirrorCopier {
  private final MirrorWriter window;
  private final FileIO source;
  private final Table target;
  private final FileCopy copies;
  private final MirrorStore mirror;
  private final ReadSpec spec;

  MirrorCopier(MirrorWriter window, FileIO source, TargetFiles files, FileCopy copies) {
    this.window = window;
    this.source = source;
    this.target = files.table();
    this.copies = copies;
    this.mirror = new MirrorStore(copies, files.store(), window.folders(), files::uniqueName);
    this.spec = ReadSpec.of(target, target.schema(), target.schema(), Expressions.alwaysTrue());
  }

  JobOutcome run(MirrorJob job) throws IOException {
    String location = window.paths().of(job.location());
    boolean rewrites = job.content().namesDataFiles();
    Optional<InputFile> found =
        window.present() == MirrorWriter.Present.NOTHING
                && !rewrites
                && window.folders().hold(location)
            ? Optional.empty()
            : mirror.find(location);
    if (found.isEmpty()) {
      return new JobOutcome(
          JobOutcome.Kind.WRITTEN,
          location,
          rewrites ? rewrite(job, location) : copy(job, location));
    }
    DataFile there = job.asEntry(location, found.get().getLength());
    boolean isAsRecorded = there.fileSizeInBytes() == job.length();
    if (rewrites && there.fileSizeInBytes() == 0) {
      throw MirrorStore.otherFile(job.location(), location);
    } else if (job.content() == MirrorJob.Content.POSITIONS) {
      StoredFile.describe(target.io(), there, spec.names()); // Fails unless it is whole.
    } else if (!rewrites && !(isAsRecorded && window.present() == MirrorWriter.Present.ORIGINALS)) {
      MirrorStore.checkCopy(source.newInputFile(job.location()), found.get());
    }
    return new JobOutcome(JobOutcome.Kind.FOUND, location, there.fileSizeInBytes());
  }

  private long copy(MirrorJob job, String location) {
    InputFile original = source.newInputFile(job.location());
    InputFile content = original;
    if (job.content() != MirrorJob.Content.STATISTICS) {
      // Opening it shows that it is whole, and gives its true length.
      DataFile entry = job.asEntry(job.location(), job.length());
      StoredFile stored =
          copies.isByServer(job.location(), location)
              ? StoredFile.describe(source, entry, spec.names())
              : StoredFile.open(source, entry, spec.names());
      original = stored.original();
      content = stored.input();
    }
    mirror.copy(original, content, location);
    return content.getLength();
  }

  private long rewrite(MirrorJob job, String location) throws IOException {
    RelocatedDeletes deletes = new RelocatedDeletes(window.paths());
    return mirror.write(
        job.content() == MirrorJob.Content.POSITIONS
            ? deletes.positions(job, new ChangeReader(source, spec), target)
            : deletes.vectors(job, source),
        location);
  }
}
