package io.icewake.source.internal.changelog.enumerator;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.RETURNS_DEEP_STUBS;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.changelog.ChangelogSpecs;
import io.icewake.source.internal.changelog.split.ChangeSplit;
import io.icewake.source.internal.changelog.split.Signal;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The enumerator with two readers in two processes, whose parts the test plays. */
class ChangelogRoutingTest {
  private static final int FILES = 12;
  private static final int COMMITS = 4;

  @Test
  @Timeout(60)
  void aFileGoesToTheSameProcessInEveryWindow(@TempDir Path folder) throws Exception {
    TestTable table = TestTable.at(folder).create();
    for (int file = 0; file < FILES; file++) {
      table.append(row(file, "eu", "low"), row(100 + file, "eu", "high"));
    }
    SplitEnumeratorContext<ChangeSplit> context = mock(RETURNS_DEEP_STUBS);
    BlockingQueue<Runnable> mailbox = new LinkedBlockingQueue<>();
    Map<String, List<Integer>> readers = new HashMap<>();
    when(context.currentParallelism()).thenReturn(2);
    when(context.registeredReaders())
        .thenReturn(Map.of(0, new ReaderInfo(0, "a"), 1, new ReaderInfo(1, "b")));
    doAnswer(call -> mailbox.add(call.getArgument(0))).when(context).runInCoordinatorThread(any());

    IntStream.range(0, COMMITS).forEach(commit -> table.deleteKeys(50 + commit));

    try (ChangelogEnumerator enumerator =
        ChangelogEnumerator.create(ChangelogSpecs.of(table.loader()), context)) {
      IntConsumer asks =
          reader ->
              mailbox.add(
                  () ->
                      enumerator.handleSourceEvent(
                          reader, new Signal.Reading(null, new UUID(0, reader))));
      doAnswer(
              call -> {
                int reader = call.getArgument(1);
                call.<ChangeSplit>getArgument(0).tasks().stream()
                    .filter(task -> ((DataChangeTask) task).kind() == DataChangeTask.Kind.KEPT)
                    .forEach(
                        task ->
                            readers
                                .computeIfAbsent(task.location(), absent -> new ArrayList<>())
                                .add(reader));
                asks.accept(reader);
                return null;
              })
          .when(context)
          .assignSplit(any(), anyInt());
      enumerator.start();
      List.of(1, 0).forEach(asks::accept);
      while (readers.values().stream().mapToInt(List::size).sum() < FILES * COMMITS) {
        mailbox.take().run();
      }
    }

    assertThat(readers.values())
        .hasSize(FILES)
        .allSatisfy(each -> assertThat(Set.copyOf(each)).hasSize(1));
  }
}
