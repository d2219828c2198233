package io.icewake.sink.internal.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.icewake.sink.internal.flink.Messages.Assembler;
import io.icewake.sink.internal.flink.Messages.Kind;
import io.icewake.sink.internal.flink.Messages.Part;
import io.icewake.sink.internal.schedule.JobListener;
import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.plan.Homes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The enumerator with one reader, whose part the test plays. */
class ReplicaEnumeratorTest {
  private final List<Part> sent = new ArrayList<>();
  private final SplitEnumeratorContext<SourceSplit> context = mock();
  private ReplicaEnumerator enumerator;
  private Workers workers;

  @BeforeEach
  void registerAReader() {
    when(context.currentParallelism()).thenReturn(1);
    when(context.registeredReaders()).thenReturn(Map.of(0, new ReaderInfo(0, "here")));
    doAnswer(call -> sent.add(call.getArgument(1)))
        .when(context)
        .sendEventToSourceReader(anyInt(), any());
    doAnswer(
            call -> {
              call.<Runnable>getArgument(0).run();
              return null;
            })
        .when(context)
        .runInCoordinatorThread(any());
    enumerator = new ReplicaEnumerator(context, List.of(), new JobListener() {});
    workers = enumerator.newLane();
  }

  @Test
  void workAndResultsLargerThanAFrameTravelInParts() {
    byte[] large = new byte[11_000_000];
    new Random(1).nextBytes(large);

    CompletableFuture<byte[]> result = workers.submit(large, Homes.ANYWHERE);

    assertThat(sent).allMatch(part -> part.bytes().length < 2_000_000);
    Assembler reader = new Assembler();
    List<byte[]> received = sent.stream().flatMap(part -> reader.add(part).stream()).toList();
    answer(last(), received.get(0));
    assertThat(result.getNow(null)).isEqualTo(large);
  }

  @Test
  void lateAndRepeatedResultsAreIgnored() {
    CompletableFuture<byte[]> first = submit(workers, "first");
    CompletableFuture<byte[]> second = submit(workers, "second");
    Part lost = last();
    enumerator.addSplitsBack(List.of(), 0);
    Part again = last();

    answer(lost, "late".getBytes(UTF_8));
    answer(again, "right".getBytes(UTF_8));
    answer(again, "repeated".getBytes(UTF_8));

    assertThat(first.getNow(null)).asString(UTF_8).isEqualTo("right");
    assertThat(second).isNotDone();
    assertThat(sentText()).containsExactly("first", "first", "second");
  }

  @Test
  void workThatKeepsKillingItsReaderFails() {
    CompletableFuture<byte[]> result = submit(workers, "poison");

    for (int failures = 0; failures < 3; failures++) {
      enumerator.addSplitsBack(List.of(), 0);
    }

    assertThat(result).isCompletedExceptionally();
  }

  @Test
  void tablesTakeTurnsAndCancelledWorkIsDropped() {
    var unused =
        List.of("a1", "a2", "a3", "a4").stream().map(work -> submit(workers, work)).toList();
    Workers other = enumerator.newLane();
    submit(other, "cancelled").cancel(false);
    CompletableFuture<byte[]> small = submit(other, "b");

    for (int i = 0; i < 5; i++) {
      answer(last(), new byte[0]);
    }

    assertThat(small).isCompleted();
    assertThat(sentText()).containsExactly("a1", "a2", "a3", "b", "a4");
  }

  @Test
  void workWaitsForTheProcessOfItsHomeWhileThatLives() {
    List<Integer> readers = new ArrayList<>();
    when(context.currentParallelism()).thenReturn(3);
    when(context.registeredReaders())
        .thenReturn(
            new TreeMap<>(
                Map.of(
                    0,
                    new ReaderInfo(0, "a"),
                    1,
                    new ReaderInfo(1, "b"),
                    2,
                    new ReaderInfo(2, "b"))));
    doAnswer(call -> readers.add(call.getArgument(0)))
        .when(context)
        .sendEventToSourceReader(anyInt(), any());
    for (int reader = 0; reader < 3; reader++) {
      enumerator.handleSourceEvent(reader, new Messages.Arrived(new UUID(0, Math.min(reader, 1))));
    }

    var unused = Stream.generate(() -> workers.submit(new byte[1], 2)).limit(3).toList();
    assertThat(readers).containsExactly(1, 2);

    enumerator.addSplitsBack(List.of(), 2);
    assertThat(readers).containsExactly(1, 2, 0, 2);
  }

  @Test
  void closingCancelsAllWork() {
    List<CompletableFuture<byte[]>> before =
        List.of(submit(workers, "running"), submit(workers, "waiting"));

    enumerator.close();

    assertThat(before).allMatch(CompletableFuture::isCancelled);
    assertThat(submit(workers, "later")).isCancelled();
  }

  private static CompletableFuture<byte[]> submit(Workers lane, String work) {
    return lane.submit(work.getBytes(UTF_8), Homes.ANYWHERE);
  }

  private void answer(Part work, byte[] result) {
    Messages.inParts(
        work.attempt(), Kind.RESULT, result, part -> enumerator.handleSourceEvent(0, part));
  }

  private Part last() {
    return sent.get(sent.size() - 1);
  }

  private List<String> sentText() {
    return sent.stream().map(part -> new String(part.bytes(), UTF_8)).toList();
  }
}
