package io.icewake.sink.random;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** What is to go wrong in the storage and the catalog of one history. */
final class InjectedFaults implements AutoCloseable {
  /** A FileIO reaches the workers as bytes, so it finds its faults by id. */
  private static final Map<UUID, InjectedFaults> BY_ID = new ConcurrentHashMap<>();

  private final UUID id = UUID.randomUUID();
  private Access failing;
  private int countdown;
  private boolean lasting;
  private boolean fired;
  private CommitFault commitFault;
  private Runnable beforeCommit;
  private Runnable lateCommit;
  private Runnable afterCommit = () -> {};

  /** A call to storage or to the catalog. */
  enum Access {
    LOAD,
    OPEN,
    READ,
    CREATE,
    WRITE,
    CLOSE,
    DELETE
  }

  enum CommitFault {
    REJECTED,
    BROKEN_BEFORE,
    BROKEN_AFTER,
    UNKNOWN_AND_LOST,
    UNKNOWN_AND_APPLIED,
    /** The catalog applies it only after the caller has given up. */
    UNKNOWN_AND_LATE
  }

  InjectedFaults() {
    BY_ID.put(id, this);
  }

  static InjectedFaults of(UUID id) {
    return BY_ID.get(id);
  }

  UUID id() {
    return id;
  }

  /** Fails an access after letting some pass. */
  synchronized void fail(Access access, int passing) {
    failing = access;
    countdown = passing;
  }

  synchronized void fail(CommitFault fault, int passing) {
    commitFault = fault;
    countdown = passing;
  }

  /** After the next fault nothing more reaches storage, as if the process had died. */
  synchronized void crash() {
    lasting = true;
  }

  /** Runs once, when the next commit is about to be made. */
  synchronized void beforeNextCommit(Runnable action) {
    beforeCommit = action;
  }

  void afterEachCommit(Runnable action) {
    afterCommit = action;
  }

  /** Lets a late commit land, calls off what has not happened, and says whether a fault fired. */
  boolean clear() {
    Runnable late;
    boolean anyFired;
    synchronized (this) {
      late = lateCommit;
      anyFired = fired;
      failing = null;
      commitFault = null;
      beforeCommit = null;
      lateCommit = null;
      lasting = false;
      fired = false;
    }
    if (late != null) {
      try {
        late.run();
      } catch (CommitFailedException overtaken) {
        // A catalog drops a late commit that another has overtaken.
      }
    }
    return anyFired;
  }

  synchronized void check(Access access) throws IOException {
    if ((fired && lasting) || (access == failing && countdown-- == 0)) {
      fired = true;
      throw new IOException("Injected fault in " + access);
    }
  }

  void checkUnchecked(Access access) {
    try {
      check(access);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void commit(Runnable realCommit) {
    Runnable commit =
        () -> {
          realCommit.run();
          afterCommit.run();
        };
    Optional.ofNullable(takeBeforeCommit()).ifPresent(Runnable::run);
    CommitFault fault = takeCommitFault(commit);
    if (fault == null) {
      commit.run();
      return;
    }
    if (fault == CommitFault.BROKEN_AFTER || fault == CommitFault.UNKNOWN_AND_APPLIED) {
      commit.run();
    }
    IOException cause = new IOException("Injected fault " + fault);
    throw switch (fault) {
      case REJECTED -> new CommitFailedException(cause, "Injected rejection");
      case BROKEN_BEFORE, BROKEN_AFTER -> new UncheckedIOException(cause);
      default -> new CommitStateUnknownException(cause);
    };
  }

  private synchronized Runnable takeBeforeCommit() {
    Runnable action = beforeCommit;
    beforeCommit = null;
    return action;
  }

  private synchronized CommitFault takeCommitFault(Runnable commit) {
    if (fired && lasting) {
      return CommitFault.BROKEN_BEFORE;
    }
    if (commitFault == null || countdown-- != 0) {
      return null;
    }
    fired = true;
    if (commitFault == CommitFault.UNKNOWN_AND_LATE) {
      lateCommit = commit;
    }
    return commitFault;
  }

  @Override
  public void close() {
    BY_ID.remove(id);
  }
}
