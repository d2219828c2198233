package io.icewake.source.internal.file;

import io.icewake.serializers.internal.Feature;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A data or delete file as it lies in the store. What a manifest records of it is only a hint: its
 * length, rows, columns and ranges come from the file itself, which is thereby known to be whole.
 */
public final class StoredFile {
  /** Up to this size Iceberg would fetch the whole file anyway, and once for every pass. */
  public static final int IN_MEMORY_BYTES = 1 << 20;

  private final ContentFile<?> entry;
  private final ColumnNames names;
  private final InputFile input;
  private final Outline outline;
  private final boolean isExcerpt;
  private final Optional<List<FileColumn>> columns;
  private final Map<@Nullable Integer, FileColumn> byId = new HashMap<>();

  private StoredFile(ContentFile<?> entry, ColumnNames names, InputFile input, Outline outline) {
    this(entry, names, input, outline, /* isExcerpt= */ false);
  }

  private StoredFile(
      ContentFile<?> entry,
      ColumnNames names,
      InputFile input,
      Outline outline,
      boolean isExcerpt) {
    this.isExcerpt = isExcerpt;
    this.entry = entry;
    this.names = names;
    this.input = input;
    this.outline = outline;
    this.columns = outline.columns().map(declared -> names.identify(declared, entry.format()));
    columns.stream().flatMap(FileColumn::all).forEach(column -> byId.put(column.id(), column));
  }

  /**
   * Opens a file, and keeps nothing open.
   *
   * @throws ReadFailure if it is missing or damaged
   */
  public static StoredFile open(FileIO io, ContentFile<?> entry, ColumnNames tableNames) {
    return open(io, entry, tableNames, IN_MEMORY_BYTES);
  }

  /**
   * The same for a caller that reads no rows. Of Parquet, it fetches little more than the footer.
   */
  public static StoredFile describe(FileIO io, ContentFile<?> entry, ColumnNames tableNames) {
    return open(io, entry, tableNames, ParquetFooter.TAIL_BYTES);
  }

  private static StoredFile open(
      FileIO io, ContentFile<?> entry, ColumnNames tableNames, int wholeBytes) {
    if (entry.keyMetadata() != null) {
      throw new Refusal(
          "Cannot read %s: it is encrypted, and encrypted tables are not supported",
          entry.location());
    }
    ColumnNames names = tableNames.of(entry.content());
    try {
      return switch (entry.format()) {
        case PARQUET -> openParquet(io, entry, names, wholeBytes);
        case AVRO -> openAvro(io, entry, names);
        case ORC -> {
          InputFile input = io.newInputFile(entry.location());
          yield new StoredFile(entry, names, input, OrcFooter.read(input, names));
        }
        default ->
            throw new Refusal(
                "Cannot read %s: rows cannot be stored as %s. Rewrite it as Parquet, ORC or Avro",
                entry.location(), entry.format());
      };
    } catch (IOException | RuntimeException e) {
      throw ReadFailure.naming(entry.location(), e);
    }
  }

  public ContentFile<?> entry() {
    return entry;
  }

  public InputFile input() {
    return input;
  }

  /** For Iceberg's reader of rows. */
  InputFile rowsInput() {
    // An excerpt has the original's footer, and pages that were checked as it was made.
    return outline instanceof ParquetFooter footer
            && !isExcerpt
            && !Feature.PAGE_CHECKSUMS.isPresent()
        ? new PageCheckingInput(input, footer)
        : input;
  }

  /** As the store gave it, where {@link #input} may be in memory. */
  public InputFile original() {
    return input instanceof CheckedInput checked ? checked.original() : input;
  }

  public long length() {
    return input.getLength();
  }

  public long rowCount() {
    return outline.rowCount();
  }

  /**
   * A top-level field whose projection is plain, if it is one of integers that this file has in
   * Parquet.
   */
  public Optional<IntegerColumn> integers(NestedField field) {
    Type.TypeID type = field.type().typeId();
    if (!(outline instanceof ParquetFooter footer && footer.hasCommonCodecs())
        || (type != Type.TypeID.LONG && type != Type.TypeID.INTEGER)) {
      return Optional.empty();
    }
    return column(field)
        .filter(column -> column.leaf() >= 0 && columns.orElseThrow().contains(column))
        .filter(
            column ->
                column.type().typeId() == type || column.type().typeId() == Type.TypeID.INTEGER)
        .map(column -> new IntegerColumn(input, column.leaf(), type == Type.TypeID.LONG));
  }

  /** Whether an {@link #excerpt} of so many rows is likely to save time. */
  public boolean isWorthAnExcerpt(long rows, boolean local) {
    return outline instanceof ParquetFooter footer
        && Excerpt.pays(footer, rows, !local && length() > IN_MEMORY_BYTES);
  }

  /**
   * A file in memory that reads as this one does, but holds only some rows of some top-level
   * fields. Its counts and ranges are still this one's. Nothing if it cannot be made.
   */
  public Optional<StoredFile> excerpt(Set<Integer> fieldIds, BitSet positions) {
    try {
      return Excerpt.of(input, fieldIds, positions)
          .map(
              bytes ->
                  new StoredFile(
                      entry,
                      names,
                      CheckedInput.inPlaceOf(original(), bytes),
                      outline,
                      /* isExcerpt= */ true));
    } catch (IOException | RuntimeException e) {
      if (Faults.classify(e) == Faults.Kind.OUTAGE) {
        throw ReadFailure.naming(entry.location(), e);
      }
      // Iceberg's reader needs no page index, and tells of any other damage.
      LoggerFactory.getLogger(StoredFile.class)
          .debug("Cannot read {} by pages", entry.location(), e);
      return Optional.empty();
    }
  }

  /** The range of a column by the file's own statistics. */
  public ValueRange range(NestedField field) {
    return outline.range(field, column(field)).orElseGet(() -> ValueRange.unknown(field));
  }

  /** Whether the manifest's statistics of a column could make a scan pass over a row. */
  public boolean contradictsEntry(NestedField field) {
    return !ValueRange.isSound(entry, field)
        // The bounds of a column in another unit or order cannot be held against the file's.
        || column(field).filter(column -> !column.holdsPlainly(field.type())).isPresent()
        || ValueRange.of(entry, field).excludesPartOf(range(field));
  }

  /** Whether the file's own statistics bear out all that the manifest's rule out. */
  public boolean confirmsEntry(NestedField field) {
    return !contradictsEntry(field) && !ValueRange.of(entry, field).claimsMoreThan(range(field));
  }

  /** The stop at a column that disagrees with the table. The problem follows the column's name. */
  public Refusal refusal(String column, String problem) {
    return new Refusal(
        "Cannot read %s: column %s %s. Rewrite the file%s",
        entry.location(),
        column,
        problem,
        entry.content() == FileContent.DATA
            ? " to match the table, leave the column out, or replicate in files mode"
            : " with the engine that wrote it, or compact the table there");
  }

  boolean isNumberedByPosition() {
    return names.goesByPosition(entry.format()) && !columns.equals(outline.columns());
  }

  Optional<List<FileColumn>> columns() {
    return columns;
  }

  ColumnNames names() {
    return names;
  }

  Optional<FileColumn> column(NestedField field) {
    return Optional.ofNullable(byId.get(field.fieldId()));
  }

  private static StoredFile openParquet(
      FileIO io, ContentFile<?> entry, ColumnNames names, int wholeBytes) throws IOException {
    long recorded = entry.fileSizeInBytes();
    if (recorded > wholeBytes) {
      try {
        InputFile input = CheckedInput.streamed(io.newInputFile(entry.location(), recorded));
        return new StoredFile(entry, names, input, ParquetFooter.read(input));
      } catch (IOException | RuntimeException e) {
        if (Faults.classify(e) == Faults.Kind.OUTAGE
            || io.newInputFile(entry.location()).getLength() == recorded) {
          throw e;
        }
      }
    }
    InputFile input = atTrueLength(io, entry);
    return new StoredFile(entry, names, input, ParquetFooter.read(input));
  }

  private static StoredFile openAvro(FileIO io, ContentFile<?> entry, ColumnNames names)
      throws IOException {
    InputFile input = atTrueLength(io, entry);
    AvroBlocks blocks = AvroBlocks.read(input);
    blocks.checkAgainst(entry.location(), entry.fileSizeInBytes(), entry.recordCount());
    return new StoredFile(
        entry,
        names,
        input,
        new AvroOutline(blocks.rowCount(), Optional.of(AvroColumns.of(blocks.schema()))));
  }

  private static InputFile atTrueLength(FileIO io, ContentFile<?> entry) throws IOException {
    return CheckedInput.atTrueLength(
        io.newInputFile(entry.location()), entry.fileSizeInBytes(), IN_MEMORY_BYTES);
  }

  private record AvroOutline(long rowCount, Optional<List<FileColumn>> columns) implements Outline {
    @Override
    public Optional<ValueRange> range(NestedField field, Optional<FileColumn> column) {
      return Optional.empty();
    }
  }
}
