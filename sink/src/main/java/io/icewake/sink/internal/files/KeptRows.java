package io.icewake.sink.internal.files;

import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;

import io.icewake.sink.internal.parquet.ChunkSource;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.SharedCache;
import io.icewake.source.internal.file.ReadFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.roaringbitmap.FastRankRoaringBitmap;
import org.roaringbitmap.RoaringBitmap;

/**
 * The positions in its source file of a part's rows, which the part's footer holds as a Roaring
 * bitmap. A part is in its source's order, so a position's rank there is its place in the part.
 */
final class KeptRows {
  private static final String FOOTER_KEY = "icewake.source-positions.v1";

  /** Makes 4 MB of a footer. */
  private static final int MOST_BYTES = 3 << 20;

  private static final SharedCache.Section<String, RoaringBitmap> CACHE =
      MemoryBudget.shared().cache(rows -> 256 + rows.getLongSizeInBytes());

  private KeptRows() {}

  /** One partition's rows, cut into as few parts as keep their footers small. */
  static Stream<RoaringBitmap> cut(RoaringBitmap rows) {
    rows.runOptimize();
    if (rows.serializedSizeInBytes() <= MOST_BYTES) {
      return Stream.of(rows);
    }
    RoaringBitmap first = rows.limit(rows.getCardinality() / 2);
    return Stream.concat(cut(first), cut(RoaringBitmap.andNot(rows, first)));
  }

  static Map<String, String> toFooter(RoaringBitmap rows) {
    ByteBuffer bytes = ByteBuffer.allocate(rows.serializedSizeInBytes());
    rows.serialize(bytes);
    return Map.of(FOOTER_KEY, Base64.getEncoder().encodeToString(bytes.array()));
  }

  static void remember(DataFile part, RoaringBitmap rows) {
    CACHE.put(part.location(), rows);
  }

  /** Nobody may change the result. */
  static RoaringBitmap of(FileIO store, DataFile part) {
    return CACHE.get(part.location(), () -> read(store, part));
  }

  /** Fails unless the part ends in its footer. */
  static RoaringBitmap read(FileIO store, DataFile part) {
    RoaringBitmap rows = new RoaringBitmap();
    try (ChunkSource file =
        new ChunkSource(store.newInputFile(part.location(), part.fileSizeInBytes()))) {
      Optional<String> stored = file.footerEntry(FOOTER_KEY);
      if (stored.isPresent()) {
        rows.deserialize(ByteBuffer.wrap(Base64.getDecoder().decode(stored.get())));
      }
    } catch (IOException | RuntimeException e) {
      throw ReadFailure.naming(part.location(), e);
    }
    if (rows.getLongCardinality() != part.recordCount()) {
      throw new Refusal(
          "%s does not say which rows of the source it holds. Run with %s to write it again",
          part.location(), RESYNC);
    }
    return rows;
  }

  /** Where those of some source positions that a part has kept lie in it. */
  static RoaringBitmap placesIn(RoaringBitmap kept, RoaringBitmap positions) {
    RoaringBitmap places = new RoaringBitmap();
    if (positions.contains(kept)) {
      places.add(0L, kept.getLongCardinality());
    } else if (RoaringBitmap.intersects(kept, positions)) {
      RoaringBitmap ranks = new FastRankRoaringBitmap();
      ranks.or(kept);
      RoaringBitmap.and(kept, positions)
          .forEach((int position) -> places.add(ranks.rank(position) - 1));
    }
    return places;
  }
}
