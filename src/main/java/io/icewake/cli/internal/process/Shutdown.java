package io.icewake.cli.internal.process;

import io.icewake.source.internal.base.Hold;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;

/** What is done when Ctrl-C or a signal ends the process. */
public final class Shutdown {
  private static final Deque<Runnable> ACTIONS = new ConcurrentLinkedDeque<>();
  private static final AtomicBoolean HOOKED = new AtomicBoolean();
  private static volatile boolean begun;

  private Shutdown() {}

  /** Has it done before all that were added earlier, unless the hold is closed by then. */
  public static Hold first(Runnable action) {
    if (!HOOKED.getAndSet(true)) {
      Runtime.getRuntime().addShutdownHook(new Thread(Shutdown::run, "icewake-stop"));
    }
    ACTIONS.addFirst(action);
    return () -> ACTIONS.remove(action);
  }

  /** Whether the process is ending, so that what fails now is no news. */
  public static boolean hasBegun() {
    return begun;
  }

  private static void run() {
    begun = true;
    ACTIONS.forEach(Runnable::run);
  }
}
