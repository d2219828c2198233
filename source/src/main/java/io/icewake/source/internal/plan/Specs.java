package io.icewake.source.internal.plan;

import io.icewake.source.internal.file.ManifestLists;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;

/** Questions about partition specs. */
public final class Specs {
  private Specs() {}

  /**
   * Whether a partition field has lost its type with its column. Old manifests keep such a field's
   * values and new ones hold null, so its partitions no longer match reliably.
   */
  public static boolean losesValues(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .anyMatch(
            field ->
                spec.partitionType().field(field.fieldId()).type().typeId() == Type.TypeID.UNKNOWN);
  }

  /** The columns that decide a row's partition. */
  public static Set<Integer> sourceIds(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(PartitionField::sourceId)
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Whether this Iceberg can compute the field. Another writer may know more transforms. */
  public static boolean isKnown(PartitionField field) {
    return !(field.transform() instanceof UnknownTransform);
  }

  /** The ids of the specs in which the manifests may hold live data, whatever their counts say. */
  public static Set<Integer> withData(List<ManifestFile> manifests) {
    return manifests.stream()
        .filter(manifest -> manifest.content() == ManifestContent.DATA)
        .map(ManifestFile::partitionSpecId)
        .collect(Collectors.toUnmodifiableSet());
  }

  /** The same for a replica, whose counts Iceberg's own writer keeps. */
  public static Set<Integer> withLiveData(Table replica) {
    Snapshot head = replica.currentSnapshot();
    return head == null
        ? Set.of()
        : withData(
            ManifestLists.read(replica, head).stream()
                .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
                .toList());
  }
}
