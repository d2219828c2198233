package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Expected;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.internal.verify.Verdict;
import io.icewake.sink.internal.verify.Verifier;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;

/** Reads of a table and of its replica, which is loaded off the clock. */
public final class Verification {
  private Verification() {}

  public static Map<String, Double> verify(Bench bench) throws Exception {
    Path replica = replica(bench);
    long rows = Expected.of(bench.table()).head().rows();
    return Bench.time(
        () -> {
          Verdict verdict =
              Verifier.verify(
                  TableAddresses.folder(bench.source().toString()),
                  TableAddresses.folder(replica.toString()),
                  bench.parallelism(),
                  1);
          if (!verdict.isEqual() || verdict.rows().target().rows() != rows) {
            throw new IllegalStateException("Wrong result: " + verdict);
          }
        });
  }

  public static Map<String, Double> readBoth(Bench bench) throws Exception {
    return Stock.read(bench, List.of(bench.source(), replica(bench)));
  }

  private static Path replica(Bench bench) throws Exception {
    Path target = bench.newFolder();
    bench.time(
        new Configuration(), env -> Replicas.between(bench.source(), target).once().appendTo(env));
    return target;
  }
}
