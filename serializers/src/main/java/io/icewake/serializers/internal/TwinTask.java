package io.icewake.serializers.internal;

import java.util.List;

/**
 * A search for twins: rows that outlive a window and share their key with a row that it deletes. A
 * consumer that deletes by key would lose them, so it is given them again.
 *
 * @param dying the window's tasks that delete rows
 * @param kept the files to search, with all their deletes at both ends; at least one
 */
public record TwinTask(List<Integer> keyIds, List<DataChangeTask> dying, List<DataChangeTask> kept)
    implements ChangeTask {
  public TwinTask {
    keyIds = List.copyOf(keyIds);
    dying = List.copyOf(dying);
    kept = List.copyOf(kept);
  }

  @Override
  public long length() {
    return kept.stream().mapToLong(DataChangeTask::length).sum();
  }

  @Override
  public String location() {
    return kept.get(0).location();
  }
}
