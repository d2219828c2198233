package io.icewake.sink.internal.mirror;

import io.icewake.serializers.internal.TaskInput;
import io.icewake.sink.internal.work.CopyCrew;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.sink.internal.work.WindowWriter;
import io.icewake.source.internal.file.StoredFile;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import io.icewake.source.internal.store.FileCopy;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/**
 * Runs a mirror's jobs on a worker. It answers with the files that it wrote, and with those that it
 * found and whose length is not the recorded one.
 *
 * @param isEmpty whether the mirror's folder was seen to hold no copy, so that none is looked for
 */
record MirrorWriter(MirrorPaths paths, boolean isEmpty) implements WindowWriter {
  @Override
  public void write(TaskInput piece, FileIO source, TargetFiles target) {
    List<MirrorJob> jobs =
        Stream.generate(() -> MirrorJob.read(piece)).limit(piece.raw().readVarInt(true)).toList();
    CopyCrew crew = new CopyCrew(source, target, jobs.stream().mapToLong(MirrorJob::heapBytes));
    MirrorStore mirror = new MirrorStore(crew.copies(), target.store(), paths, target::uniqueName);
    Table table = target.table();
    ReadSpec spec = ReadSpec.of(table, table.schema(), table.schema(), Expressions.alwaysTrue());
    crew.map(
            jobs,
            jobs.get(0).location(),
            MirrorJob::heapBytes,
            job ->
                job.content().namesDataFiles()
                    ? rewrite(job, source, spec, mirror, table)
                    : copy(job, source, spec, mirror, crew.copies()))
        .forEach(file -> file.ifPresent(target::add));
  }

  private Optional<DataFile> copy(
      MirrorJob job, FileIO source, ReadSpec spec, MirrorStore mirror, FileCopy copies)
      throws IOException {
    String location = paths.of(job.location());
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
    Optional<InputFile> found =
        isEmpty && paths.isOwn(location) ? Optional.empty() : mirror.find(location);
    if (found.isPresent()) {
      MirrorStore.checkCopy(content, found.get());
      return corrected(job, found.get());
    }
    mirror.copy(original, content, location);
    return Optional.of(job.asEntry(location, content.getLength()));
  }

  private Optional<DataFile> rewrite(
      MirrorJob job, FileIO source, ReadSpec spec, MirrorStore mirror, Table table)
      throws IOException {
    String location = paths.of(job.location());
    Optional<InputFile> found = mirror.find(location);
    if (found.isPresent()) {
      if (job.content() == MirrorJob.Content.POSITIONS) {
        // Refuses one that is not whole.
        StoredFile.describe(
            table.io(), job.asEntry(location, found.get().getLength()), spec.names());
      }
      return corrected(job, found.get());
    }
    RelocatedDeletes deletes = new RelocatedDeletes(paths);
    byte[] content =
        job.content() == MirrorJob.Content.POSITIONS
            ? deletes.positions(job, new ChangeReader(source, spec), table)
            : deletes.vectors(job, source);
    return Optional.of(job.asEntry(location, mirror.write(content, location)));
  }

  private Optional<DataFile> corrected(MirrorJob job, InputFile found) {
    return Optional.of(job.asEntry(paths.of(job.location()), found.getLength()))
        .filter(file -> file.fileSizeInBytes() != job.length());
  }
}
