package io.icewake.benchmarks.runs;

import static java.util.Objects.requireNonNull;

import com.sun.management.GarbageCollectionNotificationInfo;
import io.icewake.cli.Icewake;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/**
 * The command line. On exit it writes the most heap that a collection left to the file that its
 * first argument names.
 */
public final class WatchedCommand {
  private static final AtomicLong PEAK = new AtomicLong();

  private WatchedCommand() {}

  public static void main(String[] arguments) throws IOException {
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector)
          .addNotificationListener(
              (event, unused) -> PEAK.accumulateAndGet(heapAfter(event), Math::max), null, null);
    }
    PrintStream peak = new PrintStream(arguments[0], StandardCharsets.UTF_8);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> peak.print(PEAK.get())));
    Icewake.main(Arrays.copyOfRange(arguments, 1, arguments.length));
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
