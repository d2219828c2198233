package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.kind.CarriedProperties;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.kind.TargetChecks;
import io.icewake.sink.internal.kind.TargetKind;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.file.ReadFailure;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;

/** Makes a replica an ordinary table, and fences its job. It needs no source. */
public final class Promoter {
  private static final int MAX_ATTEMPTS = 20;

  /** What a failback needs, to tell what the old primary has that this table never got. */
  private static final Pattern KEPT =
      Pattern.compile("icewake\\.(mirror\\..*|source\\.properties)");

  /**
   * A promotion that was, or would be, made.
   *
   * @param isNew false if the table had been promoted before
   * @param wasChanged whether a new one also has what something else wrote to the replica
   */
  public record Outcome(Promotion promotion, boolean isNew, boolean wasChanged) {}

  private Promoter() {}

  /** Writes nothing. Nothing for a table that is no replica, and never was. */
  public static Optional<Outcome> preview(TableAddress address) {
    return outcome(new TableHandle(address).require());
  }

  public static Optional<Outcome> promote(TableAddress address) {
    TableHandle target = new TableHandle(address);
    for (int attempt = 1; ; attempt++) {
      Table now = target.require();
      Optional<Outcome> outcome = outcome(now);
      if (outcome.isEmpty() || !outcome.get().isNew) {
        return outcome;
      }
      TargetChecks.checkNotMoved(now);
      TableMetadata base = TableHandle.metadata(now);
      TargetKind kind = TargetKinds.create(Position.modeOf(now).orElseThrow());
      try {
        kind.commitFenced(target, base, properties(base, kind, outcome.get().promotion));
        return outcome;
      } catch (CommitFailedException e) {
        if (attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private static Optional<Outcome> outcome(Table table) {
    return Promotion.of(table.properties())
        .map(earlier -> new Outcome(earlier, false, false))
        .or(
            () ->
                Position.modeOf(table)
                    .map(
                        mode ->
                            new Outcome(
                                promotion(table, mode), true, hasStrayChange(table, mode))));
  }

  /** A damaged manifest must not stand in the way of a failover. */
  private static boolean hasStrayChange(Table replica, Mode mode) {
    try {
      return TargetKinds.create(mode).wasChanged(replica);
    } catch (ReadFailure e) {
      return true;
    }
  }

  private static Promotion promotion(Table replica, Mode mode) {
    return new Promotion(
        Instant.now(),
        mode.toString(),
        Position.followedBy(replica).orElse(""),
        TargetKinds.create(mode).holding(replica));
  }

  private static Map<String, String> properties(
      TableMetadata replica, TargetKind kind, Promotion promotion) {
    Map<String, String> before = replica.properties();
    Map<String, String> after = new HashMap<>(before);
    after.keySet().removeIf(name -> name.startsWith("icewake.") && !KEPT.matcher(name).matches());
    kind.ownSettings(replica)
        .forEach(
            (name, value) -> {
              if (!CarriedProperties.isFromSource(before, name)) {
                after.remove(name, value);
              }
            });
    after.putAll(promotion.toProperties());
    after.put(Promotion.EPOCH, Long.toString(Promotion.epoch(before) + 1));
    return after;
  }
}
