package io.icewake.sink.internal.replica;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;

import io.icewake.sink.internal.kind.Leftovers;
import io.icewake.source.internal.base.Faults;
import io.icewake.testing.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeftoversTest {
  @TempDir Path folder;

  @EachWay
  void removesItsOwnOnceTheyAreOldAndNoOtherFile(Way way) throws IOException {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.sync();
    Snapshot first = pair.target().head();
    pair.source.copyOnWrite(row -> true, row -> row(row.get(0), "eu", "c"));
    pair.source.upsert(row(1, "eu", "d"));
    Set<Path> left = loseACommit(pair, way);
    pair.sync();
    Path own =
        left.stream().filter(file -> file.toString().endsWith(".parquet")).findAny().orElseThrow();
    Files.copy(own, own.resolveSibling("00000-0-" + UUID.randomUUID() + ".parquet"));
    Files.copy(
        own,
        own.resolveSibling(
            own.getFileName().toString().replaceFirst("iw\\p{XDigit}{12}", "iw0123456789ab")));

    assertThat(sweep(pair)).isZero();
    Set<Path> before = files(pair);
    age(before);
    assertThat(sweep(pair)).isEqualTo(left.size());

    assertThat(files(pair))
        .isEqualTo(
            before.stream().filter(file -> !left.contains(file)).collect(Collectors.toSet()));
    assertThat(pair.target().rows()).isEqualTo(pair.source.rows());
    assertThat(pair.target().rows(first)).isEqualTo(Rows.of(row(1, "eu", "a"), row(2, "eu", "b")));
  }

  @Test
  void sparesWhatAFirstLoadMayStillUse() throws IOException {
    Pair pair = Pair.in(folder, Way.KEEP);
    pair.sync();
    pair.source.append(row(1, "eu", "a"));
    age(loseACommit(pair, Way.KEEP));

    assertThat(sweep(pair)).isZero();
  }

  @Test
  void removesNothingWhereItCannotTellWhatIsHeld() throws IOException {
    Pair pair = Pair.in(folder, Way.KEEP);
    pair.source.append(row(1, "eu", "a"));
    pair.sync();
    Path manifest =
        Path.of(pair.target().head().allManifests(pair.target().table().io()).get(0).path());
    Files.write(
        manifest, Arrays.copyOf(Files.readAllBytes(manifest), (int) Files.size(manifest) - 1));
    Set<Path> before = files(pair);
    age(before);

    assertThatThrownBy(() -> sweep(pair)).hasMessageContaining(manifest.getFileName().toString());
    assertThat(files(pair)).isEqualTo(before);

    pair.target().table().updateProperties().set(TableProperties.GC_ENABLED, "false").commit();
    assertThat(sweep(pair)).isZero();
  }

  /** Returns the files of a window whose commit has an unknown outcome, and never lands. */
  private static Set<Path> loseACommit(Pair pair, Way way) throws IOException {
    Set<Path> before = files(pair);
    Pair loser =
        new Pair(pair.source, pair.targetFolder(), way.options())
            .wrapTarget(
                real -> {
                  TableOperations faulty = mock(TableOperations.class, delegatesTo(real));
                  doThrow(new CommitStateUnknownException(new IOException("timed out")))
                      .when(faulty)
                      .commit(any(), any());
                  return faulty;
                })
            .restart(way.options());
    assertThatThrownBy(loser::catchUp).isInstanceOf(CommitStateUnknownException.class);
    Set<Path> left = files(pair);
    left.removeAll(before);
    assertThat(left).hasSizeGreaterThan(2);
    return left;
  }

  private static long sweep(Pair pair) {
    return Faults.await(pair.replicator().sweep());
  }

  private static void age(Set<Path> files) throws IOException {
    for (Path file : files) {
      Files.setLastModifiedTime(
          file, FileTime.from(Instant.now().minus(Leftovers.AGE).minusSeconds(60)));
    }
  }

  private static Set<Path> files(Pair pair) throws IOException {
    try (Stream<Path> files = Files.walk(pair.targetFolder())) {
      return files.filter(Files::isRegularFile).collect(Collectors.toCollection(HashSet::new));
    }
  }
}
