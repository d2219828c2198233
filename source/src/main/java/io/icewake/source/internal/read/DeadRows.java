package io.icewake.source.internal.read;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.StoredFile;
import io.icewake.source.internal.file.ValueRange;
import io.icewake.source.internal.keys.Key;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.source.internal.keys.KeyTable;
import io.icewake.source.internal.store.Prefetch;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;

/** Works out which rows of a data file are deleted, from positions and key columns alone. */
final class DeadRows {
  private final Prefetch io;
  private final ReadSpec spec;
  private final DeleteCache cache;
  private final KeyIndexes indexes;

  DeadRows(Prefetch io, ReadSpec spec, DeleteCache cache, KeyIndexes indexes) {
    this.indexes = indexes;
    this.io = io;
    this.spec = spec;
    this.cache = cache;
  }

  /** Asks for the rows that {@code deletes} remove and {@code baseline} does not. */
  record Question(List<DeleteFile> deletes, List<DeleteFile> baseline) {}

  /** The answer to one {@link Question}. Positions outside the range mean nothing. */
  BitSet find(
      TableFile file, ByteRange range, List<DeleteFile> deletes, List<DeleteFile> baseline) {
    return find(file, range, List.of(new Question(deletes, baseline))).get(0);
  }

  /** The rows that the deletes remove, but for some that are of no interest. */
  BitSet findBut(TableFile file, List<DeleteFile> deletes, BitSet ignored) {
    Answer answer = new Answer(file, new Question(deletes, List.of()));
    answer.alreadyDead.or(ignored);
    answer.dead.andNot(ignored);
    if (answer.needsKeys()) {
      applyKeys(file, ByteRange.WHOLE, List.of(answer));
    }
    return answer.found;
  }

  /** Answers each question, with at most one scan of the key columns for all. */
  List<BitSet> find(TableFile file, ByteRange range, List<Question> questions) {
    List<Answer> answers = questions.stream().map(question -> new Answer(file, question)).toList();
    List<Answer> open = answers.stream().filter(Answer::needsKeys).toList();
    if (!open.isEmpty()) {
      applyKeys(file, range, open);
    }
    return answers.stream().map(answer -> answer.found).toList();
  }

  private void applyKeys(TableFile file, ByteRange range, List<Answer> answers) {
    List<DeleteFile> extraKeys = distinct(answers.stream().map(answer -> answer.extraKeys));
    List<DeleteFile> allKeys =
        distinct(
            answers.stream().flatMap(answer -> Stream.of(answer.extraKeys, answer.baselineKeys)));
    Schema columns = keyColumns(allKeys);
    if (answers.size() > 1) {
      // In one step, or each answer would hold the table of keys as it was before it grew again.
      keys(allKeys, columns).preload();
    }
    try (FileIndexes indexed =
        FileIndexes.open(indexes, spec, file, extraKeys, allKeys).orElse(null)) {
      if (indexed == null) {
        scanKeys(file, range, answers, extraKeys, columns);
      } else {
        answers.forEach(answer -> answer.lookUp(indexed, columns));
      }
    }
  }

  private void scanKeys(
      TableFile file,
      ByteRange range,
      List<Answer> answers,
      List<DeleteFile> extraKeys,
      Schema columns) {
    BitSet dead = new BitSet();
    BitSet alreadyDead = (BitSet) answers.get(0).alreadyDead.clone();
    for (Answer answer : answers) {
      dead.or(answer.dead);
      alreadyDead.and(answer.alreadyDead);
    }
    DeleteKeys killed =
        new DeleteKeys(
            extraKeys,
            columns,
            (key, group, files) -> prepared(load(key, group, files), key, file.stored(), range));
    List<TableFile.RowVisitor> judges =
        answers.stream()
            .map(
                answer ->
                    answer.judge(
                        answers.size() == 1 ? killed : keys(answer.extraKeys, columns), columns))
            .toList();
    file.scan(
        columns,
        range,
        extraKeys.isEmpty() ? Positions.only(dead) : Positions.allBut(alreadyDead),
        dead.isEmpty() && !isLoneRowGroup(file)
            ? KeyBounds.of(extraKeys, columns)
            : Expressions.alwaysTrue(),
        (position, row) -> {
          if (dead.get(position) || killed.matches(row)) {
            for (TableFile.RowVisitor judge : judges) {
              judge.visit(position, row);
            }
          }
        });
  }

  /** The planner has judged one already, by the bounds of the whole file. */
  private static boolean isLoneRowGroup(TableFile file) {
    List<Long> offsets = file.metadata().splitOffsets();
    return offsets != null && offsets.size() == 1;
  }

  private static List<DeleteFile> distinct(Stream<List<DeleteFile>> lists) {
    Set<DeleteId> seen = new HashSet<>();
    return lists.flatMap(List::stream).filter(file -> seen.add(DeleteId.of(file))).toList();
  }

  /** Whether this is a position delete file that would have to be fetched. */
  boolean lacksPositions(DeleteFile delete) {
    return delete.content() == FileContent.POSITION_DELETES
        && !cache.hasPositions(spec.tableId(), delete);
  }

  PositionFile positions(DeleteFile delete) {
    return cache.positions(spec.tableId(), delete, () -> PositionFile.read(io, spec, delete));
  }

  private BitSet byPosition(TableFile file, List<DeleteFile> deletes) {
    if (deletes.size() > 1) {
      io.willRead(deletes.stream().filter(this::lacksPositions).map(Prefetch.Wanted::of).toList());
    }
    BitSet dead = new BitSet();
    for (DeleteFile delete : deletes) {
      if (delete.content() == FileContent.POSITION_DELETES) {
        positions(delete)
            .of(file.metadata().location())
            .forEach(
                position -> {
                  if (file.hasRow(position)) {
                    dead.set((int) position);
                  }
                });
      }
    }
    return dead;
  }

  static List<DeleteFile> equalityDeletes(List<DeleteFile> deletes) {
    return deletes.stream().filter(file -> file.content() == FileContent.EQUALITY_DELETES).toList();
  }

  /** For a search with each row of a range. */
  private static KeyTable.View prepared(
      KeyTable.View keys, Schema key, StoredFile file, ByteRange asked) {
    ByteRange range = asked.within(file.length());
    long rows = (long) ((double) (range.end() - range.start()) / file.length() * file.rowCount());
    if (Key.isInteger(key)) {
      ValueRange values = file.range(key.columns().get(0));
      if (values.lower() instanceof Number lowest && values.upper() instanceof Number highest) {
        return keys.expecting(rows, lowest.longValue(), highest.longValue());
      }
    }
    return keys.expecting(rows);
  }

  private Schema keyColumns(List<DeleteFile> deletes) {
    Set<Integer> ids = new HashSet<>();
    for (DeleteFile delete : deletes) {
      for (int id : delete.equalityFieldIds()) {
        if (ids.add(id) && spec.allColumns().findField(id) == null) {
          throw new Refusal(
              "Cannot apply %s: it deletes by field %d, which no schema of the table has. Roll the table back to before it",
              delete.location(), id);
        }
      }
    }
    return TypeUtil.select(spec.allColumns(), ids);
  }

  private DeleteKeys keys(List<DeleteFile> deletes, Schema columns) {
    return new DeleteKeys(deletes, columns, this::load);
  }

  private KeyTable.View load(Schema key, DeleteKeys.Group group, List<DeleteFile> files) {
    return cache.keys(
        new DeleteCache.Scope(spec.tableId(), key.asStruct(), group.specId(), group.partition()),
        files,
        this::open);
  }

  /** One at a time, as each holds its bytes. */
  private Iterator<TableFile> open(List<DeleteFile> deletes) {
    io.willRead(deletes.stream().map(Prefetch.Wanted::of).toList());
    return deletes.stream().map(delete -> new TableFile(io, spec, delete)).iterator();
  }

  /** What positions alone say to a question, until the keys have been applied. */
  private final class Answer {
    private final List<DeleteFile> extraKeys;
    private final List<DeleteFile> baselineKeys;
    private final BitSet dead;
    private final BitSet alreadyDead;
    private final BitSet found;

    Answer(TableFile file, Question question) {
      Set<DeleteId> common =
          question.baseline.stream().map(DeleteId::of).collect(Collectors.toSet());
      List<DeleteFile> extra =
          question.deletes.stream()
              .filter(delete -> !common.contains(DeleteId.of(delete)))
              .toList();
      extraKeys = equalityDeletes(extra);
      dead = byPosition(file, extra);
      List<DeleteFile> baseline =
          dead.isEmpty() && extraKeys.isEmpty() ? List.of() : question.baseline;
      baselineKeys = equalityDeletes(baseline);
      alreadyDead = byPosition(file, baseline);
      dead.andNot(alreadyDead);
      found = needsKeys() ? new BitSet() : dead;
    }

    boolean needsKeys() {
      return !extraKeys.isEmpty() || !baselineKeys.isEmpty();
    }

    /**
     * Costs as much as the new keys are many, unless old ones by other columns must be sought too.
     */
    void lookUp(FileIndexes index, Schema columns) {
      DeleteKeys killed = keys(extraKeys, columns);
      DeleteKeys alreadyKilled = keys(baselineKeys, columns);
      Set<Set<Integer>> killedBy = DeleteKeys.keyIds(extraKeys);
      found.or(dead);
      killedBy.forEach(ids -> found.or(index.rows(ids, killed, () -> alreadyKilled.by(ids))));
      found.andNot(alreadyDead);
      for (Set<Integer> ids : DeleteKeys.keyIds(baselineKeys)) {
        // Rows that were found by these very columns have been held against the old keys.
        boolean allWereChecked = dead.isEmpty() && killedBy.equals(Set.of(ids));
        if (!found.isEmpty() && !allWereChecked) {
          found.andNot(index.rows(ids, alreadyKilled, List::of));
        }
      }
    }

    TableFile.RowVisitor judge(DeleteKeys killed, Schema columns) {
      DeleteKeys alreadyKilled = keys(baselineKeys, columns);
      return (position, row) -> {
        if (!alreadyDead.get(position)
            && (dead.get(position) || killed.matches(row))
            && !alreadyKilled.matches(row)) {
          found.set(position);
        }
      };
    }
  }
}
