package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.filter.RowFilter;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of one replica. Null or empty means that nothing was asked.
 *
 * @param mode null chooses the mode from the other options and the target
 * @param partitionBy partition fields, such as {@code region, day(ts), bucket(16, id)}
 * @param resync names the submission that asks for a resync, which is done once for it
 * @param neverSkip whether rows mode reads compactions instead of trusting them
 * @param expireSnapshots null expires snapshots only on targets that Icewake created
 */
public record ReplicaOptions(
    @Nullable Mode mode,
    List<String> key,
    @Nullable RowFilter filter,
    List<String> columns,
    @Nullable String partitionBy,
    @Nullable FileFormat fileFormat,
    @Nullable EqualityDeletes equalityDeletes,
    @Nullable Integer formatVersion,
    OnSchemaChange onSchemaChange,
    @Nullable String branch,
    @Nullable Long toSnapshotId,
    @Nullable String pin,
    @Nullable UUID resync,
    boolean neverSkip,
    @Nullable Boolean expireSnapshots)
    implements Serializable {

  /** What files mode does with the source's equality deletes. */
  public enum EqualityDeletes {
    KEEP,
    RESOLVE
  }

  /** What happens when the source's columns change. */
  public enum OnSchemaChange {
    EVOLVE,
    FAIL
  }

  public ReplicaOptions {
    key = List.copyOf(key);
    columns = List.copyOf(columns);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Starts from the defaults. */
  public static final class Builder {
    private @Nullable Mode mode;
    private List<String> key = List.of();
    private @Nullable RowFilter filter;
    private List<String> columns = List.of();
    private @Nullable String partitionBy;
    private @Nullable FileFormat fileFormat;
    private @Nullable EqualityDeletes equalityDeletes;
    private @Nullable Integer formatVersion;
    private OnSchemaChange onSchemaChange = OnSchemaChange.EVOLVE;
    private @Nullable String branch;
    private @Nullable Long toSnapshotId;
    private @Nullable String pin;
    private boolean resync;
    private boolean neverSkip;
    private @Nullable Boolean expireSnapshots;

    private Builder() {}

    public Builder mode(@Nullable Mode value) {
      mode = value;
      return this;
    }

    public Builder key(List<String> value) {
      key = value;
      return this;
    }

    public Builder filter(@Nullable RowFilter value) {
      filter = value;
      return this;
    }

    public Builder columns(List<String> value) {
      columns = value;
      return this;
    }

    public Builder partitionBy(@Nullable String value) {
      partitionBy = value;
      return this;
    }

    public Builder fileFormat(@Nullable FileFormat value) {
      fileFormat = value;
      return this;
    }

    public Builder equalityDeletes(@Nullable EqualityDeletes value) {
      equalityDeletes = value;
      return this;
    }

    public Builder formatVersion(@Nullable Integer value) {
      formatVersion = value;
      return this;
    }

    public Builder onSchemaChange(OnSchemaChange value) {
      onSchemaChange = value;
      return this;
    }

    public Builder branch(@Nullable String value) {
      branch = value;
      return this;
    }

    public Builder toSnapshotId(@Nullable Long value) {
      toSnapshotId = value;
      return this;
    }

    public Builder pin(@Nullable String value) {
      pin = value;
      return this;
    }

    public Builder resync(boolean value) {
      resync = value;
      return this;
    }

    public Builder neverSkip(boolean value) {
      neverSkip = value;
      return this;
    }

    public Builder expireSnapshots(@Nullable Boolean value) {
      expireSnapshots = value;
      return this;
    }

    public ReplicaOptions build() {
      return new ReplicaOptions(
          mode,
          key,
          filter,
          columns,
          partitionBy,
          fileFormat,
          equalityDeletes,
          formatVersion,
          onSchemaChange,
          branch,
          toSnapshotId,
          pin,
          resync ? UUID.randomUUID() : null,
          neverSkip,
          expireSnapshots);
    }
  }
}
