package io.icewake.sink.internal.files;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.sink.internal.work.Place;
import io.icewake.sink.internal.work.PositionWriter;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * The rows of a file that its position deletes must cover.
 *
 * @param areAll whether there are no others. If not, those that it has stay.
 */
record DeadPositions(PositionDeleteIndex positions, boolean areAll) {

  /** The rows that the target lacks are asked for only where that saves looking up their keys. */
  static DeadPositions of(DataChangeTask task, ChangeReader source, Supplier<BitSet> lacking) {
    // The old equality deletes are in the copy's positions already, or were themselves copied.
    boolean adds = addsToOldEqualityDeletes(task, source);
    List<DeleteFile> deletes =
        adds ? minus(task.deletesAfter(), task.deletesBefore()) : task.deletesAfter();
    BitSet ignored =
        deletes.stream().anyMatch(DeadPositions::isEquality) ? lacking.get() : new BitSet();
    return new DeadPositions(source.deadPositions(task.file(), deletes, ignored), !adds);
  }

  /**
   * Gives the target a file's position deletes: new ones, or the present ones if those are right.
   */
  void write(
      String dataFile, Place place, List<DeleteFile> present, ReadSpec spec, TargetFiles target) {
    ChangeReader reader = new ChangeReader(target.store(), spec);
    boolean unchanged = !areAll && positions.isEmpty();
    if (!unchanged
        && !present.isEmpty()
        && (!areAll || positions.cardinality() == FileChanges.records(present))) {
      PositionDeleteIndex known = reader.positions(dataFile, present);
      long count = known.cardinality();
      known.merge(positions);
      unchanged = known.cardinality() == count && (!areAll || positions.cardinality() == count);
      if (!areAll) {
        positions.merge(known);
      }
    }
    if (unchanged) {
      present.forEach(target::add);
      return;
    }
    try {
      new PositionWriter(target)
          .write(dataFile, place, positions)
          .ifPresent(file -> reader.wrote(file, positions, present));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether equality deletes applied before the window, and it brought no row back. */
  private static boolean addsToOldEqualityDeletes(DataChangeTask task, ChangeReader source) {
    List<DeleteFile> gone = minus(task.deletesBefore(), task.deletesAfter());
    if (task.deletesBefore().stream().noneMatch(DeadPositions::isEquality)
        || gone.stream().anyMatch(DeadPositions::isEquality)) {
      return false;
    }
    if (gone.isEmpty()) {
      return true;
    }
    PositionDeleteIndex after =
        source.deadPositions(
            task.file(), task.deletesAfter().stream().filter(file -> !isEquality(file)).toList());
    long count = after.cardinality();
    after.merge(source.deadPositions(task.file(), gone));
    return after.cardinality() == count;
  }

  private static List<DeleteFile> minus(List<DeleteFile> files, List<DeleteFile> others) {
    DeleteFileSet rest = DeleteFileSet.of(files);
    others.forEach(rest::remove);
    return List.copyOf(rest);
  }

  private static boolean isEquality(DeleteFile file) {
    return file.content() == FileContent.EQUALITY_DELETES;
  }
}
