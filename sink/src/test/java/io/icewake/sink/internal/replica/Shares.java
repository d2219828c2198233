package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.internal.verify.Verdict;
import io.icewake.sink.internal.verify.Verifier;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types.NestedField;

/** What the tests of reshaping have in common. */
final class Shares {
  private Shares() {}

  /** Files mode with these keys and values, as they are typed. */
  static Options share(String... words) {
    Options options = Options.by(Caller.FLAG).with(MODE, "files");
    for (int i = 0; i < words.length; i += 2) {
      String key = words[i];
      options =
          options.withText(
              ReplicaOptions.all().stream()
                  .filter(option -> option.key().equals(key))
                  .findFirst()
                  .orElseThrow(),
              words[i + 1]);
    }
    return options;
  }

  /** Catches up. Iceberg's reader must give these rows, and the verifier must agree. */
  static void assertHolds(Pair pair, List<?>... rows) {
    assertHolds(pair, Rows.of(rows));
  }

  static void assertHolds(Pair pair, Rows rows) {
    pair.catchUp();
    assertThat(pair.target().rows()).isEqualTo(rows);
    assertThat(pair.replicator().preview().pending()).as("work left").isFalse();
    assertThat(verify(pair).isEqual()).as("verified").isTrue();
  }

  static Verdict verify(Pair pair) {
    try {
      return Verifier.verify(
          TableAddresses.folder(pair.source.location()),
          TableAddresses.folder(pair.targetFolder().toString()),
          1,
          3);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> columns(Pair pair) {
    return pair.target().table().schema().columns().stream().map(NestedField::name).toList();
  }

  static List<String> parts(Pair pair) {
    return pair.target().dataFiles().stream().map(DataFile::location).toList();
  }
}
