package io.icewake.source.internal.sql;

import io.icewake.source.internal.base.CatalogFailure;
import io.icewake.source.internal.base.Secrets;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.flink.TableLoader;

/** Reports a failure of its catalog in one line that names the catalog and holds no secret. */
record DiscreetLoader(TableLoader loader, String catalog, Secrets secrets) implements TableLoader {
  @Override
  public void open() {
    explaining(
        () -> {
          loader.open();
          return loader;
        });
  }

  @Override
  public boolean isOpen() {
    return loader.isOpen();
  }

  @Override
  public Table loadTable() {
    return explaining(loader::loadTable);
  }

  @Override
  public TableLoader clone() {
    return new DiscreetLoader(loader.clone(), catalog, secrets);
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }

  @Override
  public String toString() {
    return catalog;
  }

  private <T> T explaining(Supplier<T> request) {
    try {
      return request.get();
    } catch (NoSuchTableException e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      throw CatalogFailure.explain("catalog " + catalog, e, secrets, true);
    }
  }
}
