package io.icewake.sink.internal.table;

import java.io.Serializable;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;

/** What a table must be created with, if its history is to be replayed on it. */
public record TableSeed(Schema schema, PartitionSpec spec, Map<String, String> properties)
    implements Serializable {}
