package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.CatalogFailure;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Secrets;
import io.icewake.source.internal.base.SharedResources;
import io.icewake.source.internal.table.LoadCheck;
import java.io.Serializable;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.util.SerializationUtil;
import org.jspecify.annotations.Nullable;

/** A catalog that is opened once a JVM, however many tables and copies of this object use it. */
public final class SharedCatalog implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final SharedResources<UUID, Catalog> OPEN = new SharedResources<>(0);

  private static final Set<UUID> STORE_REACHED = ConcurrentHashMap.newKeySet();
  private static final Set<UUID> TAKING_COMMITS = ConcurrentHashMap.newKeySet();

  private final @Nullable String name;
  private final CatalogLoader loader;
  private final Secrets secrets;
  private final UUID id;

  public SharedCatalog(@Nullable String name, CatalogLoader loader, Secrets secrets) {
    this.name = name;
    this.loader = loader;
    this.secrets = secrets;
    // Loaders have no equals.
    this.id = UUID.nameUUIDFromBytes(SerializationUtil.serializeToBytes(loader));
  }

  public TableAddress table(TableIdentifier table) {
    return new CatalogAddress(this, table, false, null);
  }

  public NamespaceAddress namespace(Namespace namespace) {
    return new CatalogNamespace(this, namespace);
  }

  Hold hold() {
    return OPEN.hold(id);
  }

  String name() {
    return name == null ? "the catalog" : name;
  }

  String qualify(Object member) {
    return name == null ? member.toString() : name + "." + member;
  }

  /**
   * The first table with data also tries the store, whose faults a REST catalog does not notice.
   */
  Table load(TableIdentifier identifier, Function<Catalog, Table> finding) {
    return call(
        catalog -> {
          // A REST catalog would answer "not modified", and its client keep the old credentials.
          catalog.invalidateTable(identifier);
          Table table = LoadCheck.load(qualify(identifier), () -> finding.apply(catalog));
          Snapshot head = table.currentSnapshot();
          if (!STORE_REACHED.contains(id)
              && head != null
              && head.manifestListLocation() != null
              && table.io().newInputFile(head.manifestListLocation()).exists()) {
            STORE_REACHED.add(id);
          }
          return table;
        });
  }

  /** A yes is remembered, so that a poll costs no request for it. */
  boolean takesCommits(TableIdentifier any) {
    if (!TAKING_COMMITS.contains(id) && call(catalog -> RestEndpoints.takesCommits(catalog, any))) {
      TAKING_COMMITS.add(id);
    }
    return TAKING_COMMITS.contains(id);
  }

  /** What the catalog said, in one line and without secrets. */
  String lineOf(Throwable failure) {
    return secrets.redact(String.valueOf(failure.getMessage())).replaceAll("\\s+", " ").strip();
  }

  /** Runs a request. A failure comes out as one line that names the catalog and has no secret. */
  <T> T call(Function<Catalog, T> request) {
    boolean answeredBefore = OPEN.isOpen(id);
    try {
      return request.apply(OPEN.get(id, loader::loadCatalog));
    } catch (NoSuchTableException | NoSuchNamespaceException | AlreadyExistsException | Refusal e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      String catalog = name == null ? "the catalog" : "catalog " + name;
      throw CatalogFailure.explain(catalog, e, secrets, answeredBefore);
    }
  }
}
