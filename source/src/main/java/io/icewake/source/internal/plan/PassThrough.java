package io.icewake.source.internal.plan;

import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;

/** Which new equality deletes a consumer can apply itself, so that no old data is read for them. */
public final class PassThrough {
  private enum Kind {
    NONE,
    KEYED,
    ALL
  }

  /**
   * Iceberg's own readers miss deletes of such keys, so a copy of the file would not do its job.
   */
  private static final Set<Type.TypeID> MISREAD = Set.of(Type.TypeID.FIXED, Type.TypeID.UUID);

  private final Kind kind;
  private final Set<Integer> key;

  private PassThrough(Kind kind, Set<Integer> key) {
    this.kind = kind;
    this.key = Set.copyOf(key);
  }

  public static PassThrough none() {
    return new PassThrough(Kind.NONE, Set.of());
  }

  /** For a consumer that deletes by this key, wherever the row lies. */
  public static PassThrough keyed(Set<Integer> keyFieldIds) {
    return new PassThrough(Kind.KEYED, keyFieldIds);
  }

  /** For a consumer that has the source's partitions and applies deletes as Iceberg does. */
  public static PassThrough all() {
    return new PassThrough(Kind.ALL, Set.of());
  }

  boolean allows(
      DeleteFile delete,
      Table table,
      Schema schema,
      long startSequenceNumber,
      Set<Integer> liveSpecIds) {
    // A rollback or a rewrite brings old deletes back, and they would kill newer rows.
    if (delete.content() != FileContent.EQUALITY_DELETES
        || delete.dataSequenceNumber() <= startSequenceNumber
        || delete.equalityFieldIds().stream().anyMatch(id -> schema.findField(id) == null)) {
      return false;
    }
    PartitionSpec spec = Objects.requireNonNull(table.specs().get(delete.specId()));
    return switch (kind) {
      case NONE -> false;
      case KEYED ->
          key.equals(Set.copyOf(delete.equalityFieldIds()))
              && (spec.isUnpartitioned()
                  || (Set.of(spec.specId()).containsAll(liveSpecIds)
                      && spec.fields().stream().allMatch(Specs::isKnown)
                      && key.containsAll(Specs.sourceIds(spec))));
      case ALL ->
          delete.equalityFieldIds().stream()
                  .noneMatch(id -> MISREAD.contains(schema.findType(id).typeId()))
              && (spec.isUnpartitioned()
                  || (schema.idToName().keySet().containsAll(Specs.sourceIds(spec))
                      && table.specs().values().stream().filter(spec::compatibleWith).count()
                          == 1));
    };
  }
}
