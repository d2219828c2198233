package io.icewake.sink.internal.work;

import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.store.Fanout;
import io.icewake.source.internal.store.FileCopy;
import io.icewake.source.internal.store.Room;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.iceberg.io.FileIO;

/** Runs a piece's copies, as many at once as the stores and the lease are worth. */
public final class CopyCrew {
  private final FileIO source;
  private final TargetFiles target;
  private final Room forJobs;
  private final FileCopy copies;

  /** What is done for one file. */
  public interface Task<J, R> {
    R run(J job) throws IOException;
  }

  /** The heap is what each job holds while it runs, apart from the parts of its copy. */
  public CopyCrew(FileIO source, TargetFiles target, LongStream heapBytes) {
    this.source = source;
    this.target = target;
    // A job holds its room while its parts wait for theirs, so the two cannot be one.
    this.forJobs =
        new Room(
            Math.min(heapBytes.map(bytes -> bytes + (1 << 10)).sum(), target.memoryBytes() / 2));
    this.copies =
        new FileCopy(source, target.store(), new Room(target.memoryBytes() - forJobs.bytes()));
  }

  public FileCopy copies() {
    return copies;
  }

  /** The results, in the jobs' order. The location is that of any of their files. */
  @SuppressWarnings("try") // The room only has to be held.
  public <J, R> List<R> map(
      List<J> jobs, String location, ToLongFunction<J> heapBytes, Task<J, R> task) {
    return Fanout.on(source, location)
        .and(Fanout.on(target.store(), target.table().location()))
        .map(
            jobs,
            job -> {
              try (Hold held = forJobs.take(heapBytes.applyAsLong(job))) {
                return task.run(job);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }
}
