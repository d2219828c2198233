package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.flink.ListenerHandle;
import io.icewake.sink.internal.flink.ReplicationJob;
import io.icewake.testing.SharedCluster;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The two places where a job can run. */
enum Venue {
  LOCAL {
    @Override
    Job start(List<ReplicationSpec> specs, JobListener listener) {
      LocalJob job = new LocalJob(specs, PARALLELISM, listener);
      return new Job(job.end(), job);
    }
  },
  FLINK {
    @Override
    Job start(List<ReplicationSpec> specs, JobListener listener) throws Exception {
      StreamExecutionEnvironment env = SharedCluster.environment(PARALLELISM);
      ReplicationJob.add(env, specs, PARALLELISM, ListenerHandle.of(listener), "icewake");
      return new Job(env.executeAsync().getJobExecutionResult(), SharedCluster::cancelJobs);
    }
  };

  private static final int PARALLELISM = 2;

  record Job(CompletableFuture<?> end, AutoCloseable stop) {
    void await() throws Exception {
      end.get();
    }
  }

  abstract Job start(List<ReplicationSpec> specs, JobListener listener) throws Exception;
}
