package io.icewake.source.internal.file;

import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Reads the live files of a manifest, and refuses those that break the table spec. */
public final class ManifestEntries {
  private ManifestEntries() {}

  /** The files have their statistics if those are wanted and Iceberg can decode them. */
  public static <T> T data(
      Table table,
      ManifestFile manifest,
      boolean statistics,
      Function<Stream<DataFile>, T> collector) {
    return read(
        manifest,
        () -> ManifestFiles.read(manifest, CheckedFileIO.of(table.io()), table.specs()),
        statistics,
        collector);
  }

  public static <T> T deletes(
      Table table, ManifestFile manifest, Function<Stream<DeleteFile>, T> collector) {
    return read(
        manifest,
        () ->
            ManifestFiles.readDeleteManifest(manifest, CheckedFileIO.of(table.io()), table.specs()),
        true,
        collector);
  }

  private static <F extends ContentFile<F>, T> T read(
      ManifestFile manifest,
      Supplier<ManifestReader<F>> opener,
      boolean statistics,
      Function<Stream<F>, T> collector) {
    try (ManifestReader<F> reader = opener.get()) {
      Iterator<F> files;
      try {
        files = statistics ? reader.iterator() : withoutStatistics(reader);
      } catch (IllegalArgumentException undecodableStatistics) {
        files = withoutStatistics(reader);
      }
      return collector.apply(
          StreamSupport.stream(
                  Spliterators.spliteratorUnknownSize(files, Spliterator.ORDERED), false)
              .map(file -> checked(manifest, file)));
    } catch (IOException | RuntimeException e) {
      throw ReadFailure.naming(manifest.path(), e);
    }
  }

  /** The maps are the statistics, and most of the work of decoding. */
  private static <F extends ContentFile<F>> Iterator<F> withoutStatistics(
      ManifestReader<F> reader) {
    return reader
        .select(
            reader.schema().columns().stream()
                .filter(column -> !column.type().isMapType())
                .map(NestedField::name)
                .toList())
        .iterator();
  }

  private static <F extends ContentFile<F>> F checked(ManifestFile manifest, F file) {
    String fault = fault(manifest, file);
    if (fault != null) {
      throw new Refusal(
          "Cannot read manifest %s: its entry for %s %s. Roll the table back to before it, or have its writer rewrite the table",
          manifest.path(), file.location(), fault);
    }
    return file;
  }

  private static @Nullable String fault(ManifestFile manifest, ContentFile<?> file) {
    boolean data = file.content() == FileContent.DATA;
    if (data != (manifest.content() == ManifestContent.DATA)) {
      return data
          ? "is a data file, and the manifest list says that it holds deletes"
          : "is a delete file, and the manifest list says that it holds data";
    } else if (file.dataSequenceNumber() == null) {
      return "has no sequence number";
    } else if (file.content() == FileContent.EQUALITY_DELETES
        && (file.equalityFieldIds() == null || file.equalityFieldIds().isEmpty())) {
      return "deletes by equality, and names no column";
    } else if (file instanceof DeleteFile delete
        && ContentFileUtil.isDV(delete)
        && (delete.referencedDataFile() == null
            || delete.contentOffset() == null
            || delete.contentSizeInBytes() == null)) {
      return "is a deletion vector without its data file, offset or size";
    }
    return null;
  }
}
