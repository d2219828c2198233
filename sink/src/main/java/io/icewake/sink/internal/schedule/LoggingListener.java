package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.replica.ReplicaCommit;
import io.icewake.source.internal.base.Faults;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports to the JobManager's log. */
public final class LoggingListener implements JobListener {
  private static final Logger LOG = LoggerFactory.getLogger(LoggingListener.class);

  @Override
  public void started(TablePair tables, Mode mode, String reason) {
    LOG.info(
        "Replicating {} to {} in {} mode: {}",
        tables.source().name(),
        tables.target().name(),
        mode,
        reason);
  }

  @Override
  public void committed(TablePair tables, ReplicaCommit commit) {
    LOG.info("{}: {}", tables.source().name(), commit);
  }

  @Override
  public void retrying(String table, Throwable failure, Duration patience) {
    LOG.warn("{}: retrying for up to {}", table, patience, failure);
  }

  @Override
  public void failed(String table, Throwable failure) {
    LOG.error("{}: {}", table, Faults.describe(failure), failure);
  }

  @Override
  public void warned(String table, String warning) {
    LOG.warn("{}: {}", table, warning);
  }

  @Override
  public void noted(String table, String note) {
    LOG.info("{}: {}", table, note);
  }
}
