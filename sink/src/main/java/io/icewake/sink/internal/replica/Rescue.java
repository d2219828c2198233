package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.ONCE;
import static io.icewake.sink.internal.options.ReplicaOptions.STALL_TIMEOUT;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.OptionType;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.store.Limits;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.iceberg.Table;

/** Saves a target's diverged history: mirrors it to another table, and promotes that. */
public final class Rescue implements AutoCloseable {
  /** The table that the user named. Whoever read the name knows its catalog, and sets this. */
  public static final OptionDef<TableAddress> TABLE =
      OptionDef.of("rescue-table", OptionType.of("TABLE", TableAddresses::folder), "");

  private final TableAddress diverged;
  private final TableHandle table;
  private final Replicator mirror;
  private final ReplicaListener listener;

  private Rescue(
      TableAddress diverged, TableHandle table, Replicator mirror, ReplicaListener listener) {
    this.diverged = diverged;
    this.table = table;
    this.mirror = mirror;
    this.listener = listener;
  }

  static Optional<Rescue> of(
      TableAddress diverged,
      Options options,
      ReplicaListener listener,
      Executor threads,
      Limits limits) {
    Options own =
        Options.by(Caller.FLAG)
            .with(MODE, Mode.MIRROR.toString())
            .with(ONCE, true)
            .with(STALL_TIMEOUT, ReplicaOptions.stallTimeout(options));
    ReplicaListener progress =
        new ReplicaListener() {
          @Override
          public void progressed(long doneBytes, long totalBytes) {
            listener.progressed(doneBytes, totalBytes);
          }
        };
    return options
        .get(TABLE)
        .map(address -> address.asTarget(null))
        .map(
            address ->
                new Rescue(
                    diverged,
                    new TableHandle(address, limits),
                    new Replicator(diverged, address, own, progress, threads, limits),
                    listener));
  }

  Optional<Table> look() {
    return table.look();
  }

  /** Takes a step, and says whether the history is saved. */
  CompletableFuture<Boolean> advance(Workers workers) {
    return mirror
        .advance(workers)
        .thenApply(
            whole -> {
              if (whole) {
                Promoter.promote(table.address());
                listener.warned(
                    "The history of %s is saved as %s.".formatted(diverged.name(), table.name()));
              }
              return whole;
            });
  }

  @Override
  public void close() {
    mirror.close();
  }
}
