package io.icewake.benchmarks.runs;

import static java.util.Objects.requireNonNull;

import com.sun.management.GarbageCollectionNotificationInfo;
import io.icewake.cli.Icewake;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** The command line, which on exit prints the most heap that a collection left. */
public final class WatchedCommand {
  private static final AtomicLong PEAK = new AtomicLong();

  private WatchedCommand() {}

  public static void main(String[] arguments) {
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector)
          .addNotificationListener(
              (event, unused) -> PEAK.accumulateAndGet(heapAfter(event), Math::max), null, null);
    }
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> System.out.println("peak=" + PEAK.get())));
    Icewake.main(arguments);
  }

  private static long heapAfter(Notification event) {
    var pools =
        GarbageCollectionNotificationInfo.from((CompositeData) event.getUserData())
            .getGcInfo()
            .getMemoryUsageAfterGc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getName)
        .mapToLong(name -> requireNonNull(pools.get(name)).getUsed())
        .sum();
  }
}
