package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.work.WorkerPool;
import java.util.function.Function;

/** What the place where a job runs gives its tables: this process, or Flink. */
public record JobContext(
    WorkerPool workers, Function<TablePair, MeterExport> meters, JobListener listener) {}
