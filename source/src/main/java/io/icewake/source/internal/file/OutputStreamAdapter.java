package io.icewake.source.internal.file;

import java.io.BufferedOutputStream;
import java.io.IOException;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.schema.MessageType;

/** An open stream of Iceberg's, as the file that Parquet's library wants. */
public record OutputStreamAdapter(PositionOutputStream stream)
    implements org.apache.parquet.io.OutputFile {
  private static final int BUFFER_BYTES = 64 << 10;

  /** Begins a file, whose row groups are not padded. */
  public ParquetFileWriter start(MessageType schema) throws IOException {
    ParquetFileWriter writer =
        new ParquetFileWriter(
            this,
            schema,
            ParquetFileWriter.Mode.CREATE,
            0,
            0,
            null,
            ParquetProperties.builder().build());
    writer.start();
    return writer;
  }

  @Override
  public DelegatingPositionOutputStream create(long blockSize) {
    // Parquet writes its headers and footer a byte at a time.
    CountingOutputStream counted =
        new CountingOutputStream(new BufferedOutputStream(stream, BUFFER_BYTES));
    return new DelegatingPositionOutputStream(counted) {
      @Override
      public long getPos() {
        return counted.getByteCount();
      }
    };
  }

  @Override
  public DelegatingPositionOutputStream createOrOverwrite(long blockSize) {
    return create(blockSize);
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
