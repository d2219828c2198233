package io.icewake.sink.internal.files;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.source.internal.plan.Specs;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;

/**
 * A copy is named {@code ORIGIN-RANDOM.EXTENSION}. The origin is a hash of what was copied, so the
 * target's manifests alone say which copy is whose. The random part keeps a path from being written
 * twice: after a rollback, expiry would delete a live file under its earlier name.
 */
final class CopyNames {
  private static final int ORIGIN_LENGTH = 32;

  private CopyNames() {}

  /** A file whose partition has lost its values gets another origin, and so is copied again. */
  static String origin(String targetUuid, ContentFile<?> file, PartitionSpec spec) {
    String identity =
        String.join(
            "\n",
            targetUuid,
            file.location(),
            file.dataSequenceNumber().toString(),
            Boolean.toString(Specs.losesValues(spec)));
    return OwnNames.hash(identity);
  }

  static String newName(String origin, String random, FileFormat format) {
    return format.addExtension(origin + "-" + random);
  }

  /** For a file that is no copy, some text that is no origin. */
  static String originOf(String location) {
    String name = OwnNames.fileName(location);
    return name.substring(0, Math.min(name.length(), ORIGIN_LENGTH));
  }
}
