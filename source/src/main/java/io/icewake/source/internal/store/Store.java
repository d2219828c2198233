package io.icewake.source.internal.store;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.table.BucketPaths;
import io.icewake.source.internal.table.Locations;
import java.io.Serializable;
import java.time.Duration;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.hadoop.HadoopOutputFile;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.jspecify.annotations.Nullable;

/**
 * A table's {@link FileIO}, made fit for a distant store: its {@link Requests} keep to the job's
 * limits, outlast brief faults and get new credentials. A local disk without limits is left alone.
 */
public final class Store implements DelegateFileIO {
  private static final long serialVersionUID = 1L;

  private final Limits limits;
  private final transient Requests requests;

  /** The buckets that this one's server has refused to copy from. */
  final transient Set<String> uncopyable = ConcurrentHashMap.newKeySet();

  public Store(FileIO io, @Nullable Renewal renewal, Limits limits) {
    this.limits = limits;
    this.requests = new Requests(new Credentials(io, renewal), Traffic.of(limits));
  }

  /** The same table, with a store for its {@code FileIO}. */
  public static Table around(Table table, Renewal renewal, Limits limits) {
    return StoreOperations.over(table, new Store(table.io(), renewal, limits));
  }

  /** The same, if it can list. A store's type says so even where the one behind it cannot. */
  public static Optional<SupportsPrefixOperations> listing(FileIO io) {
    return (io instanceof Store store ? store.io() : io) instanceof SupportsPrefixOperations
        ? Optional.of((SupportsPrefixOperations) io)
        : Optional.empty();
  }

  @Override
  public InputFile newInputFile(String location) {
    return input(location, -1, io -> io.newInputFile(location));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return input(location, length, io -> io.newInputFile(location, length));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    Optional<String> flaw = BucketPaths.flawOf(location, io());
    if (flaw.isPresent()) {
      throw new Refusal("Cannot write to %s. Make the table anew elsewhere", flaw.get());
    }
    if (s3(location).isPresent()) {
      return new S3Output(this, location);
    }
    return mayLeaveAlone(location)
            && io().newOutputFile(location) instanceof HadoopOutputFile file
            && isLocal(file.getFileSystem())
        ? file
        : new StreamedOutput(this, location);
  }

  @Override
  public void deleteFile(String location) {
    requests.send(
        location,
        access -> {
          access.s3(location).map(S3Api::files).orElse(access.io()).deleteFile(location);
          return location;
        });
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    Iterator<String> first = locations.iterator();
    if (!(io() instanceof SupportsBulkOperations)) {
      first.forEachRemaining(this::deleteFile);
    } else if (first.hasNext()) {
      requests.send(
          first.next(),
          access -> {
            ((SupportsBulkOperations) access.io()).deleteFiles(locations);
            return locations;
          });
    }
  }

  /** A listing cannot go on after a fault, so it is left to the retries of the store's client. */
  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    return () -> {
      Iterator<FileInfo> files =
          requests.send(
              prefix,
              access -> {
                Iterator<FileInfo> opened =
                    ((SupportsPrefixOperations) access.io()).listPrefix(prefix).iterator();
                boolean unused = opened.hasNext(); // Fetches the first page.
                return opened;
              });
      return Stream.generate(() -> requests.once(prefix, access -> files.hasNext()))
          .takeWhile(more -> more)
          .map(more -> files.next())
          .iterator();
    };
  }

  @Override
  public void deletePrefix(String prefix) {
    throw new UnsupportedOperationException("Cannot delete all of " + prefix);
  }

  @Override
  public Map<String, String> properties() {
    return io().properties();
  }

  @Override
  public void close() {
    io().close();
  }

  /** Aborts the uploads below a folder on S3 that were begun before a time, and says how many. */
  public long abortUploads(String folder, Predicate<String> own, long beforeMillis) {
    return s3(folder).isPresent() ? S3Upload.abortOld(this, folder, own, beforeMillis) : 0;
  }

  Requests requests() {
    return requests;
  }

  Optional<S3Api> s3(String location) {
    return requests.credentials().latest().s3(location);
  }

  /** A request to S3. */
  <T> T send(String location, Duration patience, S3Api.Request<T> request) {
    return requests.send(
        location, patience, access -> request.send(access.s3(location).orElseThrow()));
  }

  /** Nothing for a disk on which requests are not worth counting. */
  Optional<Link> link(String location) {
    return mayLeaveAlone(location) && isLocal(io().newInputFile(location))
        ? Optional.empty()
        : Optional.of(requests.link(location));
  }

  private InputFile input(String location, long length, Function<FileIO, InputFile> opener) {
    if (s3(location).isPresent()) {
      return new S3Input(this, location, length);
    }
    InputFile file = mayLeaveAlone(location) ? opener.apply(io()) : null;
    return file != null && isLocal(file) ? file : new StreamedInput(requests, location, opener);
  }

  FileIO io() {
    return requests.credentials().latest().io();
  }

  private boolean mayLeaveAlone(String location) {
    return limits.isNone() && Locations.isLocal(location);
  }

  private static boolean isLocal(InputFile file) {
    return file instanceof HadoopInputFile hadoop && isLocal(hadoop.getFileSystem());
  }

  private static boolean isLocal(FileSystem files) {
    return "file".equals(files.getUri().getScheme());
  }

  private Object writeReplace() {
    return new Shipped(io(), requests.credentials().renewal(), limits);
  }

  private record Shipped(FileIO io, @Nullable Renewal renewal, Limits limits)
      implements Serializable {
    private Object readResolve() {
      return new Store(io, renewal, limits);
    }
  }
}
