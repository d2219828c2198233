package io.icewake.sink.random;

import io.icewake.sink.random.InjectedFaults.Access;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Storage that fails when a history's {@link InjectedFaults} say so. */
record FaultyFileIO(FileIO io, UUID faultsId) implements FileIO {
  @Override
  public InputFile newInputFile(String path) {
    return new Input(io.newInputFile(path), InjectedFaults.of(faultsId));
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new Output(io.newOutputFile(path), InjectedFaults.of(faultsId));
  }

  @Override
  public void deleteFile(String path) {
    InjectedFaults.of(faultsId).checkUnchecked(Access.DELETE);
    io.deleteFile(path);
  }

  @Override
  public Map<String, String> properties() {
    return io.properties();
  }

  private record Input(InputFile file, InjectedFaults faults) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }

    @Override
    public SeekableInputStream newStream() {
      faults.checkUnchecked(Access.OPEN);
      SeekableInputStream in = file.newStream();
      return new SeekableInputStream() {
        @Override
        public long getPos() throws IOException {
          return in.getPos();
        }

        @Override
        public void seek(long position) throws IOException {
          in.seek(position);
        }

        @Override
        public int read() throws IOException {
          return in.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          faults.check(Access.READ);
          return in.read(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
          in.close();
        }
      };
    }
  }

  private record Output(OutputFile file, InjectedFaults faults) implements OutputFile {
    @Override
    public String location() {
      return file.location();
    }

    @Override
    public InputFile toInputFile() {
      return new Input(file.toInputFile(), faults);
    }

    /** Fails on a path that exists, since a replica must never write one twice. */
    @Override
    public PositionOutputStream createOrOverwrite() {
      return create();
    }

    @Override
    public PositionOutputStream create() {
      faults.checkUnchecked(Access.CREATE);
      PositionOutputStream out = file.create();
      return new PositionOutputStream() {
        @Override
        public long getPos() throws IOException {
          return out.getPos();
        }

        @Override
        public void write(int value) throws IOException {
          out.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          // A disk that fills up takes a part of the write.
          out.write(bytes, offset, length / 2);
          faults.check(Access.WRITE);
          out.write(bytes, offset + length / 2, length - length / 2);
        }

        @Override
        public void close() throws IOException {
          out.close();
          faults.check(Access.CLOSE);
        }
      };
    }
  }
}
