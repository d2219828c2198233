package io.icewake.source.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.file.ReadFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyIndexesTest {
  private static final Schema NUMBER =
      new Schema(NestedField.optional(1, "key", Types.LongType.get()));
  private static final Schema TEXT =
      new Schema(NestedField.optional(1, "key", Types.StringType.get()));
  private static final List<Long> KEYS = LongStream.range(0, 1000).boxed().toList();
  private static final long INDEX_BYTES = Segment.bytes(KEYS.size(), 0);

  @TempDir Path folder;

  private KeyIndexes indexes = KeyIndexes.NONE;
  private int occasion;
  private int reads;

  @AfterEach
  void close() {
    indexes.close();
  }

  @Test
  void segmentsFindEveryRowOfAKeyAndNoOther() {
    Random random = new Random(1);
    List<Long> numbers =
        Stream.generate(() -> random.nextInt(20) == 0 ? null : (Long) random.nextLong(-300, 300))
            .limit(5000)
            .collect(Collectors.toCollection(ArrayList::new));
    numbers.addAll(List.of(Long.MIN_VALUE, Long.MAX_VALUE));
    List<Long> sought = Arrays.asList(null, -300L, 0L, 7L, 999L, Long.MIN_VALUE, Long.MAX_VALUE);
    Function<Long, String> text = number -> number == null ? null : number == 0 ? "" : "é" + number;
    BitSet expected = new BitSet();
    IntStream.range(0, numbers.size())
        .filter(row -> sought.contains(numbers.get(row)))
        .forEach(expected::set);

    assertThat(find(inSegments(NUMBER, numbers), NUMBER, sought)).isEqualTo(expected);
    assertThat(
            find(
                inSegments(TEXT, numbers.stream().map(text).toList()),
                TEXT,
                sought.stream().map(text).toList()))
        .isEqualTo(expected);
  }

  @Test
  void keysThatShareAChecksumAreToldApart() {
    Map<Long, String> byCode = new HashMap<>();
    Random random = new Random(1);
    String first = null;
    String second = null;
    while (first == null) {
      second = Long.toHexString(random.nextLong());
      first = byCode.put(key(TEXT, second).code(), second);
    }

    assertThat(find(inSegments(TEXT, List.of(first, second)), TEXT, List.of(second)).stream())
        .containsExactly(1);
  }

  @Test
  void aDenseRangeAnswersAsTheTableDoes() {
    for (long lowest : new long[] {Long.MIN_VALUE, -100, Long.MAX_VALUE - 200}) {
      List<Long> keys =
          Arrays.asList(
              null, lowest, lowest + 63, lowest + 64, lowest + 191, lowest + 200, 1L << 40);
      KeyTable.View view = view(NUMBER, keys).expecting(200, lowest, lowest + 200);

      assertThat(
              Stream.concat(
                  keys.stream(), LongStream.range(-5, 205).mapToObj(step -> lowest + step)))
          .allSatisfy(
              each -> assertThat(view.contains(key(NUMBER, each))).isEqualTo(keys.contains(each)));
    }
  }

  @Test
  void aFileIsIndexedForItsSecondSetOfDeletesAndLeavesNothingInTheFolder() throws IOException {
    open(10 * INDEX_BYTES);

    assertThat(List.of(serves("a"), serves("a"))).containsOnly(false);
    occasion++;
    assertThat(List.of(serves("a"), serves("a"))).containsOnly(true);
    assertThat(reads).isOne();
    assertThat(IndexFigures.of(indexes, "bytes")).isEqualTo(INDEX_BYTES);
    assertThat(folder).isEmptyDirectory();
    indexes.close();
    assertThat(IndexFigures.of(indexes, "bytes")).isZero();
  }

  @Test
  void aTableThatDoesNotFitKeepsWhatItHasAndScansTheRest() {
    open(2 * INDEX_BYTES);
    List<String> files = new ArrayList<>(List.of("a", "b", "c", "d"));

    for (; occasion < 10; occasion++) {
      Collections.shuffle(files, new Random(occasion));
      assertThat(files.stream().filter(this::serves)).hasSize(occasion == 0 ? 0 : 2);
    }

    assertThat(reads).isEqualTo(2);
    assertThat(IndexFigures.of(indexes, "evictions")).isZero();
  }

  @Test
  void theIndexOfAFileThatIsGoneMakesWayOnceItsLastUserHasDone() {
    open(INDEX_BYTES);
    serves("compacted");
    occasion++;

    try (KeyIndex held = index("compacted").orElseThrow()) {
      for (; occasion < 6; occasion++) {
        assertThat(serves("new")).isFalse();
      }
      assertThat(IndexFigures.of(indexes, "evictions")).isOne();
      assertThat(find(held, NUMBER, List.of(7L)).stream()).containsExactly(7);
    }

    assertThat(serves("new")).isTrue();
    assertThat(IndexFigures.of(indexes, "bytes")).isEqualTo(INDEX_BYTES);
  }

  @Test
  void keysThatTurnOutTooLongAreNotReadAgainAndAgain() {
    open(2 * INDEX_BYTES);
    List<String> keys = KEYS.stream().map(key -> key + "-".repeat(100)).toList();

    for (; occasion < 5; occasion++) {
      assertThat(indexes.find("a", occasion, keys::size, reader(TEXT, keys))).isEmpty();
    }

    assertThat(reads).isOne();
    assertThat(IndexFigures.of(indexes, "bytes")).isZero();
  }

  @Test
  void aFolderThatCannotBeWrittenCostsOneAttempt() throws IOException {
    indexes =
        KeyIndexes.open(
            new IndexSettings(Files.createFile(folder.resolve("file")).toString(), null));

    for (; occasion < 5; occasion++) {
      assertThat(serves("a")).isFalse();
    }

    assertThat(IndexFigures.of(indexes, "failures")).isOne();
  }

  @Test
  void aFileThatCannotBeReadWholeIsLeftToTheScanButAnOutageIsTold() {
    open(10 * INDEX_BYTES);
    Consumer<Consumer<Key>> damaged =
        keys -> {
          reads++;
          throw ReadFailure.damaged("a", "a row group");
        };
    Consumer<Consumer<Key>> down =
        keys -> {
          throw new UncheckedIOException(new ConnectException("refused"));
        };
    serves("b");

    for (; occasion < 5; occasion++) {
      assertThat(indexes.find("a", occasion, KEYS::size, damaged)).isEmpty();
    }

    assertThat(reads).isOne();
    assertThatThrownBy(() -> indexes.find("b", occasion++, KEYS::size, down))
        .hasRootCauseInstanceOf(ConnectException.class);
    assertThat(IndexFigures.of(indexes, "bytes")).isZero();
    assertThat(serves("b")).isTrue();
  }

  @Test
  void whatAKillLeftIsRemoved() throws IOException {
    FileTime old = FileTime.from(Instant.now().minus(Duration.ofHours(1)));
    Path left = Files.setLastModifiedTime(Files.createFile(folder.resolve("icewake-1.index")), old);
    Path foreign =
        Files.setLastModifiedTime(
            Files.writeString(folder.resolve("icewake-notes.index"), "mine"), old);
    open(10 * INDEX_BYTES);

    for (; occasion < 2; occasion++) {
      serves("a");
    }

    assertThat(left).doesNotExist();
    assertThat(foreign).exists();
  }

  private void open(long bytes) {
    indexes = KeyIndexes.open(new IndexSettings(folder.toString(), bytes));
  }

  private Optional<KeyIndex> index(String file) {
    return indexes.find(file, occasion, KEYS::size, reader(NUMBER, KEYS));
  }

  @CanIgnoreReturnValue
  private boolean serves(String file) {
    try (KeyIndex index = index(file).orElse(null)) {
      if (index != null) {
        assertThat(find(index, NUMBER, List.of(3L, 999L, 1000L)).stream()).containsExactly(3, 999);
      }
      return index != null;
    }
  }

  private Consumer<Consumer<Key>> reader(Schema schema, List<?> values) {
    return keys -> {
      reads++;
      values.forEach(value -> keys.accept(key(schema, value)));
    };
  }

  private KeyIndex inSegments(Schema schema, List<?> values) {
    List<Segment> segments = new ArrayList<>();
    SegmentMaker maker = new SegmentMaker(values.size(), 10_000, segments::add);
    reader(schema, values).accept(maker::add);
    maker.flush();
    assertThat(segments).hasSizeGreaterThan(values.size() / 1000);
    return new KeyIndex(segments, Hold.NONE);
  }

  private static BitSet find(KeyIndex index, Schema schema, List<?> values) {
    BitSet rows = new BitSet();
    index.find(view(schema, values), List::of, rows);
    return rows;
  }

  private static KeyTable.View view(Schema schema, List<?> values) {
    KeyTable table = new KeyTable();
    values.forEach(value -> table.add(key(schema, value)));
    return table.view(List.of(new KeyTable.Span(0, table.size())));
  }

  private static Key key(Schema schema, Object value) {
    return new Key(schema, schema).read(GenericRecord.create(schema).copy("key", value));
  }
}
