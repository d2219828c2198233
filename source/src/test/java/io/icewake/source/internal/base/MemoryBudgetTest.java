package io.icewake.source.internal.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.icewake.source.internal.base.MemoryBudget.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long MB = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(1024 * MB);

  @Test
  void aPlanThatDoesNotFitIsToldWhatToWaitFor() {
    Lease first = budget.forPlan(0).join();
    first.charge(400 * MB, "first");
    Lease second = budget.forPlan(0).join();

    NoRoom noRoom = catchThrowableOfType(NoRoom.class, () -> second.charge(200 * MB, "second"));
    second.close();
    CompletableFuture<Lease> again = budget.forPlan(noRoom.bytes());

    assertThat(again).isNotDone();
    first.close();
    assertThat(again.getNow(null).bytes()).isGreaterThan(200 * MB);
  }

  @Test
  void aPlanThatCouldNeverFitIsRefused() {
    assertThatThrownBy(() -> budget.forPlan(0).join().charge(513 * MB, "orders"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("Cannot plan orders");
  }

  @Test
  void plansLeaveRoomForTheirWorkAndForSmallCommits() {
    assertThat(budget.forPlan(budget.largestPlan())).isDone();
    assertThat(budget.forPlan(MB)).isDone();
    assertThat(budget.forWork(budget.largestWork(), Long.MAX_VALUE)).isDone();
    assertThat(budget.forWork(4 * MB, 8 * MB)).isDone();

    assertThat(budget.forWork(64 * MB, 64 * MB)).isNotDone();
    assertThat(budget.forPlan(64 * MB)).isNotDone();
  }

  @Test
  void largePiecesLeaveRoomForAnOrdinaryOne() {
    assertThat(Stream.generate(() -> budget.forWork(64 * MB, 256 * MB)).limit(20).toList())
        .anyMatch(lease -> !lease.isDone());

    assertThat(budget.forWork(32 * MB, 32 * MB)).isDone();
  }

  @Test
  void leasesAndCachesTogetherNeverExceedTheHeap() {
    SharedCache.Section<Integer, Long> cache = budget.cache(bytes -> bytes);
    Random random = new Random(1);
    List<CompletableFuture<Lease>> leases = new ArrayList<>();
    for (int step = 0; step < 2000; step++) {
      long bytes = 1 + random.nextLong(random.nextBoolean() ? 8 * MB : 300 * MB);
      cache.put(random.nextInt(50), bytes / 8);
      leases.add(random.nextBoolean() ? budget.forPlan(bytes) : budget.forWork(bytes / 2, bytes));
      if (leases.size() > 20) {
        CompletableFuture<Lease> ended = leases.remove(random.nextInt(leases.size()));
        if (!ended.cancel(false)) {
          ended.join().close();
        }
      }
      long cached =
          IntStream.range(0, 50)
              .mapToObj(cache::get)
              .filter(Objects::nonNull)
              .mapToLong(size -> size)
              .sum();
      assertThat(budget.leasedBytes() + cached).isLessThanOrEqualTo(864 * MB);
    }
  }
}
