package io.icewake.source.internal.plan;

import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.table.CatalogService;
import io.icewake.source.internal.table.LockedOperations;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.util.Tasks;
import org.jspecify.annotations.Nullable;

/** Tags on the source that keep expiry from taking a consumer's position or its open window. */
public final class Pin {
  private static final int COMMIT_RETRIES = 10;
  private static final String READING = "-reading";

  /** The table's default age for references must not end a pin. It also tells pins from tags. */
  private static final long FOR_EVER = Long.MAX_VALUE;

  private final String name;

  public Pin(String name) {
    this.name = name;
  }

  public static boolean isPin(SnapshotRef ref) {
    return ref.isTag() && Objects.equals(ref.maxRefAgeMs(), FOR_EVER);
  }

  public static boolean isOfOpenWindow(String tag) {
    return tag.endsWith(READING);
  }

  /** Refuses a name that cannot be a tag of the table. */
  public void check(Table source) {
    if (name.isBlank()) {
      throw new Refusal("Cannot pin with an empty name: give the tag a name");
    }
    if (source.currentSnapshot() != null && Snapshots.isPaimons(source.currentSnapshot())) {
      throw new Refusal(
          "Cannot pin %s: Paimon writes its metadata, and a tag would take the place of its next version. Keep its snapshots longer in Paimon instead",
          source.name());
    }
    if (CatalogService.isInNessie(source)) {
      throw new Refusal(
          "Cannot pin %s: Nessie keeps no tags on a table over REST. Leave the pin out",
          source.name());
    }
    for (String tag : List.of(name, readingTag())) {
      SnapshotRef ref = source.refs().get(tag);
      if (tag.equals(SnapshotRef.MAIN_BRANCH) || (ref != null && ref.isBranch())) {
        throw new Refusal(
            "Cannot pin as '%s': that is a branch of %s. Choose another name", tag, source.name());
      }
      if (ref != null && !isPin(ref)) {
        throw new Refusal(
            "Cannot pin as '%s': %s has a tag of that name which is no pin. Choose another name",
            tag, source.name());
      }
    }
  }

  /** What a pin costs the table's owner beyond its files, if anything. */
  public static Optional<Phrase> warning(Table source, Object option) {
    return CatalogService.isInS3Tables(source.location())
        ? Optional.of(
            Phrase.of(
                "S3 Tables expires no snapshot of %s while %s keeps a tag on it. Raise the table's maximum snapshot age instead, and drop the tags.",
                source.name(), option))
        : Optional.empty();
  }

  public boolean holds(Table source, @Nullable Long position, @Nullable Long reading) {
    return Objects.equals(tagged(source, name), position)
        && Objects.equals(tagged(source, readingTag()), reading);
  }

  /** Moves both tags in one commit. Null removes a tag. */
  public void hold(Table source, @Nullable Long position, @Nullable Long reading) {
    check(source);
    if (holds(source, position, reading)) {
      return;
    }
    TableOperations operations = ((HasTableOperations) LockedOperations.guard(source)).operations();
    // ManageSnapshots gives up at the first conflict, and a source that is worth pinning is busy.
    Tasks.foreach(operations)
        .retry(COMMIT_RETRIES)
        .exponentialBackoff(10, 1_000, 60_000, 2)
        .onlyRetryOn(CommitFailedException.class)
        .run(
            table -> {
              TableMetadata base = table.refresh();
              TableMetadata.Builder moved = TableMetadata.buildFrom(base);
              move(moved, name, position);
              move(moved, readingTag(), reading);
              try {
                table.commit(base, moved.build());
              } catch (UnsupportedOperationException e) {
                throw new Refusal(
                    "Cannot pin %s: its catalog takes no commits. Leave the pin out, and keep its snapshots longer instead",
                    source.name());
              }
            });
  }

  private String readingTag() {
    return name + READING;
  }

  private static void move(TableMetadata.Builder source, String tag, @Nullable Long snapshotId) {
    if (snapshotId == null) {
      source.removeRef(tag);
    } else {

      source.setRef(tag, SnapshotRef.tagBuilder(snapshotId).maxRefAgeMs(FOR_EVER).build());
    }
  }

  private static @Nullable Long tagged(Table source, String tag) {
    SnapshotRef ref = source.refs().get(tag);
    return ref == null ? null : ref.snapshotId();
  }
}
