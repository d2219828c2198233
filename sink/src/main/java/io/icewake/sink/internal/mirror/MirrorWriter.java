package io.icewake.sink.internal.mirror;

import io.icewake.serializers.internal.TaskInput;
import io.icewake.sink.internal.work.CopyCrew;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.sink.internal.work.WindowWriter;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;

/** Runs a mirror's jobs on a worker. */
record MirrorWriter(MirrorPaths paths, OwnFolders folders, Present present)
    implements WindowWriter {
  /** What the mirror's folder holds already. */
  enum Present {
    /** No copy, so none is looked for. */
    NOTHING,
    /** Copies of earlier attempts, or anything else. */
    UNKNOWN,
    /** The old primary's originals, of which the length tells enough. */
    ORIGINALS
  }

  @Override
  public void write(TaskInput piece, FileIO source, TargetFiles target) {
    List<MirrorJob> jobs =
        Stream.generate(() -> MirrorJob.read(piece)).limit(piece.raw().readVarInt()).toList();
    CopyCrew crew = new CopyCrew(source, target, jobs.stream().mapToLong(MirrorJob::heapBytes));
    MirrorCopier work = new MirrorCopier(this, source, target, crew.copies());
    crew.map(
            jobs,
            jobs.get(0).location(),
            MirrorJob::heapBytes,
            job ->
                LostFiles.unlessGone(source, job.location(), () -> work.run(job))
                    .orElseGet(
                        () -> new JobOutcome(JobOutcome.Kind.LOST, paths.of(job.location()), 0)))
        .forEach(outcome -> target.add(outcome.asAnswer()));
  }
}
