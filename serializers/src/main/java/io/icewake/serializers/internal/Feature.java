package io.icewake.serializers.internal;

/** What Flink 2.1 and Iceberg 1.12 can do, and Flink 1.20 and Iceberg 1.11 cannot. */
public enum Feature {
  /** Flink's rows hold a variant. */
  VARIANTS,
  /** Iceberg reads and writes geometry and geography. */
  SPATIAL_TYPES,
  /** Its Parquet reader can be made to check the checksums of pages. */
  PAGE_CHECKSUMS,
  /** It sees that a struct is null, also if the file does not give the first field. */
  NULL_STRUCTS,
  /** It takes the bounds of an ENUM or JSON column for strings. */
  ENUM_BOUNDS,
  /** The reader of Avro's enums can be given a file's partition values. */
  ENUM_CONSTANTS;

  public boolean isPresent() {
    return Line.builtFor() != Versions.FLINK_1_20;
  }
}
