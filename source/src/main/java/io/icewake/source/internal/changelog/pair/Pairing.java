package io.icewake.source.internal.changelog.pair;

import static java.util.Objects.requireNonNull;

import io.icewake.source.internal.changelog.rows.Changes;
import io.icewake.source.internal.changelog.rows.Keys;
import io.icewake.source.internal.changelog.split.WindowHeader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Turns the deletes and inserts of a whole window into events.
 *
 * <p>First a delete cancels an identical insert, which removes what copy-on-write carried over.
 * Then the rest is paired by key. The first step needs memory for each distinct row and the second
 * for each distinct key, so a large pile is dealt out by row for one and by key for the other. That
 * keeps memory bounded even when one key has all the rows.
 */
final class Pairing {
  private static final long MAX_IN_MEMORY_BYTES = 8L << 20;

  private final Keys keys;
  private final boolean upsert;
  private final Events events;

  /** What a window did to one key. */
  private static final class Tally {
    private final BinaryRowData firstDeleted;
    private long deletes;
    private long inserts;
    private boolean retracted;

    private Tally(BinaryRowData firstDeleted) {
      this.firstDeleted = firstDeleted;
    }

    private boolean isUpdate() {
      return deletes == 1 && inserts == 1;
    }
  }

  /** What a window did to one distinct row. */
  private static final class Count {
    private long net;
    private boolean outlives;
  }

  Pairing(Keys keys, boolean upsert, Events events) {
    this.keys = keys;
    this.upsert = upsert;
    this.events = events;
  }

  void release(BucketBuffer pile) {
    WindowHeader stamp = pile.stamp();
    if (stamp.content() == WindowHeader.Content.INSERTS) {
      pile.forEach((row, inserted) -> events.emit(RowKind.INSERT, row.copy(), stamp));
    } else if (pile.bytes() <= MAX_IN_MEMORY_BYTES) {
      pair(cancels(stamp) ? net(pile) : pile, stamp);
    } else {
      releaseInParts(pile, Math.toIntExact(2 * pile.bytes() / MAX_IN_MEMORY_BYTES));
    }
  }

  /** A key-only delete also hits a row that was carried over, so that row must be sent again. */
  private static boolean cancels(WindowHeader stamp) {
    return stamp.content() != WindowHeader.Content.KEYS;
  }

  private void releaseInParts(BucketBuffer pile, int partCount) {
    // With no key nothing is tallied, and one part has every delete ahead of every insert.
    Scatter byKey = new Scatter(pile, keys.exist() ? partCount : 1, row -> keys.of(row).hashCode());
    if (cancels(pile.stamp())) {
      // An upsert's rows cancel by key, which few of them share.
      Scatter byRow = new Scatter(pile, partCount, row -> (upsert ? keys.of(row) : row).hashCode());
      pile.forEach(byRow);
      pile.discard();
      byRow.drain(part -> net(part).forEach(byKey));
    } else {
      pile.forEach(byKey);
    }
    byKey.drain(part -> pair(part, pile.stamp()));
  }

  private Changes net(Changes changes) {
    Map<BinaryRowData, Count> counts = new LinkedHashMap<>();
    changes.forEach(
        (row, inserted) -> {
          Count count = counts.get(row);
          if (count == null) {
            count = new Count();
            counts.put(row.copy(), count);
          }
          count.net += inserted ? 1 : -1;
          count.outlives |= inserted;
        });
    List<BinaryRowData> restated = upsert ? outlivingTheirKeys(counts) : List.of();
    counts.values().removeIf(count -> count.net == 0);
    return visitor -> {
      counts.forEach(
          (row, count) -> {
            for (long left = Math.abs(count.net); left > 0; left--) {
              visitor.visit(row, count.net > 0);
            }
          });
      restated.forEach(row -> visitor.visit(row, true));
    };
  }

  /** A key that was there twice and has lost one row would take its other one, cancelled or not. */
  private List<BinaryRowData> outlivingTheirKeys(Map<BinaryRowData, Count> counts) {
    Set<BinaryRowData> lost = new HashSet<>();
    counts.forEach(
        (row, count) -> {
          if (count.net < 0) {
            lost.add(keys.of(row).copy());
          }
        });
    counts.forEach(
        (row, count) -> {
          if (count.net > 0) {
            lost.remove(keys.of(row));
          }
        });
    return counts.keySet().stream()
        .filter(row -> requireNonNull(counts.get(row)).outlives && lost.contains(keys.of(row)))
        .toList();
  }

  /** Emits deletes before inserts, so that a consumer by key ends with the new row. */
  private void pair(Changes changes, WindowHeader stamp) {
    Map<BinaryRowData, Tally> tallies = keys.exist() ? tally(changes) : Map.of();
    changes.forEach(
        (row, inserted) -> {
          if (!inserted) {
            emitDelete(row, tallies.get(keys.of(row)), stamp);
          }
        });
    changes.forEach(
        (row, inserted) -> {
          if (inserted) {
            emitInsert(row, tallies.get(keys.of(row)), stamp);
          }
        });
  }

  private Map<BinaryRowData, Tally> tally(Changes changes) {
    Map<BinaryRowData, Tally> tallies = new HashMap<>();
    changes.forEach(
        (row, inserted) -> {
          if (!inserted) {
            tallies.computeIfAbsent(keys.of(row).copy(), key -> new Tally(row.copy())).deletes++;
          }
        });
    changes.forEach(
        (row, inserted) -> {
          Tally tally = inserted ? tallies.get(keys.of(row)) : null;
          if (tally != null) {
            tally.inserts++;
          }
        });
    return tallies;
  }

  private void emitDelete(BinaryRowData row, @Nullable Tally tally, WindowHeader stamp) {
    if (tally != null) {
      if (upsert ? tally.inserts > 0 || tally.retracted : tally.isUpdate()) {
        return;
      }
      tally.retracted = true;
    }
    events.emit(RowKind.DELETE, row.copy(), stamp);
  }

  private void emitInsert(BinaryRowData row, @Nullable Tally tally, WindowHeader stamp) {
    if (tally == null || !(upsert || tally.isUpdate())) {
      events.emit(RowKind.INSERT, row.copy(), stamp);
      return;
    }
    if (!upsert) {
      events.emit(RowKind.UPDATE_BEFORE, tally.firstDeleted, stamp);
    }
    events.emit(RowKind.UPDATE_AFTER, row.copy(), stamp);
  }
}
