package io.icewake.source.internal.read;

import io.icewake.source.internal.keys.Key;
import io.icewake.source.internal.keys.KeyTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** The keys of some equality deletes. They are loaded when they are first needed. */
final class DeleteKeys {
  private final List<DeleteFile> deletes;
  private final Schema columns;
  private final Loader loader;

  private final Map<Set<Integer>, List<KeyTable.View>> byIds = new HashMap<>();
  private Search @Nullable [] searches;

  /** Gives the keys of files that share a partition and these key columns. */
  interface Loader {
    KeyTable.View load(Schema key, Group group, List<DeleteFile> files);
  }

  /** The equality deletes that one search can answer for. */
  record Group(Set<Integer> ids, int specId, List<String> partition) {
    static Group of(DeleteFile delete) {
      List<String> partition = new ArrayList<>();
      StructLike values = delete.partition();
      for (int i = 0; values != null && i < values.size(); i++) {
        partition.add(String.valueOf(values.get(i, Object.class)));
      }
      return new Group(Set.copyOf(delete.equalityFieldIds()), delete.specId(), partition);
    }
  }

  private record Search(Set<Integer> ids, Key key, KeyTable.View keys) {}

  /** For rows of these columns. */
  DeleteKeys(List<DeleteFile> deletes, Schema columns, Loader loader) {
    this.deletes = deletes;
    this.columns = columns;
    this.loader = loader;
  }

  /** The different sets of columns by which some files delete. */
  static Set<Set<Integer>> keyIds(List<DeleteFile> deletes) {
    return deletes.stream()
        .map(delete -> Set.copyOf(delete.equalityFieldIds()))
        .collect(Collectors.toSet());
  }

  /** As the manifests count them. */
  static long count(List<DeleteFile> deletes) {
    return deletes.stream()
        .mapToLong(file -> Math.max(0, Math.min(file.recordCount(), Integer.MAX_VALUE)))
        .sum();
  }

  boolean matches(StructLike row) {
    for (Search search : load()) {
      if (search.keys().contains(search.key().read(row))) {
        return true;
      }
    }
    return false;
  }

  /** Those of the deletes by these columns. */
  List<KeyTable.View> by(Set<Integer> ids) {
    return byIds.computeIfAbsent(
        ids,
        absent ->
            Arrays.stream(load())
                .filter(search -> search.ids.equals(ids))
                .map(Search::keys)
                .toList());
  }

  void preload() {
    var unused = load();
  }

  private Search[] load() {
    if (searches == null) {
      searches =
          deletes.stream().collect(Collectors.groupingBy(Group::of)).entrySet().stream()
              .map(group -> search(group.getKey(), group.getValue()))
              .toArray(Search[]::new);
    }
    return searches;
  }

  private Search search(Group group, List<DeleteFile> files) {
    Schema key = TypeUtil.select(columns, group.ids());
    return new Search(group.ids(), new Key(columns, key), loader.load(key, group, files));
  }
}
