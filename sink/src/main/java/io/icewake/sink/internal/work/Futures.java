package io.icewake.sink.internal.work;

import io.icewake.source.internal.base.Faults;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reactions to a future, for callers that need no future of the reaction. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Futures {
  private Futures() {}

  /** The failure is null, or what was thrown at first. */
  public static <T> void whenDone(
      CompletableFuture<T> future, BiConsumer<T, @Nullable Throwable> action) {
    future.whenComplete(
        (value, failure) ->
            action.accept(value, failure == null ? null : Faults.unwrapped(failure)));
  }

  public static void always(CompletableFuture<?> future, Runnable action) {
    future.whenComplete((value, failure) -> action.run());
  }

  public static void onCancel(CompletableFuture<?> future, Runnable action) {
    always(
        future,
        () -> {
          if (future.isCancelled()) {
            action.run();
          }
        });
  }
}
