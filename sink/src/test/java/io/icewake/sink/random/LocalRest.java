package io.icewake.sink.random;

import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;

/**
 * Iceberg's REST client, joined to the handlers of its reference server with no socket between. The
 * tables are those of a Hadoop catalog, so a test can also open them as folders.
 */
record LocalRest(String warehouse, Service service) implements CatalogLoader {
  enum Service {
    COMPLETE,
    NO_REGISTRATION,
    NO_STAGING
  }

  TableAddress table(String name) {
    return TableAddresses.inCatalog(this, TableIdentifier.of("db", name));
  }

  @Override
  public Catalog loadCatalog() {
    HadoopCatalog tables = new HadoopCatalog(TestTable.hadoop(), warehouse);
    RESTCatalog catalog =
        new RESTCatalog(
            SessionCatalog.SessionContext.createEmpty(), properties -> new Server(tables, service));
    catalog.setConf(TestTable.hadoop());
    catalog.initialize(
        "rest",
        Map.of(
            "uri",
            "http://127.0.0.1",
            "io-impl",
            HadoopFileIO.class.getName(),
            "rest-metrics-reporting-enabled",
            "false"));
    return catalog;
  }

  @Override
  public CatalogLoader clone() {
    return this;
  }

  private record Server(HadoopCatalog tables, Service service) implements RESTClient {
    private static final Namespace DB = Namespace.of("db");

    @Override
    public <T extends RESTResponse> T get(
        String path,
        Map<String, String> query,
        Class<T> type,
        Map<String, String> headers,
        Consumer<ErrorResponse> errors) {
      if (path.endsWith("config")) {
        return type.cast(
            ConfigResponse.builder()
                .withEndpoints(
                    List.of(
                        Endpoint.V1_LOAD_NAMESPACE,
                        Endpoint.V1_CREATE_NAMESPACE,
                        Endpoint.V1_LOAD_TABLE,
                        Endpoint.V1_CREATE_TABLE,
                        Endpoint.V1_UPDATE_TABLE,
                        Endpoint.V1_REGISTER_TABLE))
                .build());
      }
      return type.cast(
          path.contains("/tables/")
              ? CatalogHandlers.loadTable(
                  tables, table(path), RESTCatalogProperties.SnapshotMode.ALL)
              : CatalogHandlers.loadNamespace(tables, DB));
    }

    @Override
    public <T extends RESTResponse> T get(
        String path,
        Map<String, String> query,
        Class<T> type,
        Map<String, String> headers,
        Consumer<ErrorResponse> errors,
        Consumer<Map<String, String>> answerHeaders) {
      return get(path, query, type, headers, errors);
    }

    @Override
    public <T extends RESTResponse> T post(
        String path,
        RESTRequest body,
        Class<T> type,
        Map<String, String> headers,
        Consumer<ErrorResponse> errors) {
      return type.cast(answer(path, body));
    }

    @Override
    public <T extends RESTResponse> T post(
        String path,
        RESTRequest body,
        Class<T> type,
        Map<String, String> headers,
        Consumer<ErrorResponse> errors,
        Consumer<Map<String, String>> answerHeaders) {
      return post(path, body, type, headers, errors);
    }

    private RESTResponse answer(String path, RESTRequest body) {
      if (body instanceof UpdateTableRequest update) {
        return CatalogHandlers.updateTable(tables, table(path), update);
      } else if (body instanceof CreateNamespaceRequest namespace) {
        return CatalogHandlers.createNamespace(tables, namespace);
      } else if (body instanceof CreateTableRequest create && !create.stageCreate()) {
        return CatalogHandlers.createTable(tables, DB, create);
      } else if (body instanceof CreateTableRequest create && service != Service.NO_STAGING) {
        return CatalogHandlers.stageTableCreate(tables, DB, create);
      } else if (body instanceof RegisterTableRequest register && service == Service.COMPLETE) {
        return CatalogHandlers.registerTable(tables, DB, register);
      }
      throw new BadRequestException("Not supported");
    }

    private static TableIdentifier table(String path) {
      return TableIdentifier.of(DB, path.substring(path.lastIndexOf('/') + 1));
    }

    @Override
    public void head(String path, Map<String, String> headers, Consumer<ErrorResponse> errors) {
      throw new UnsupportedOperationException(path);
    }

    @Override
    public <T extends RESTResponse> T delete(
        String path, Class<T> type, Map<String, String> headers, Consumer<ErrorResponse> errors) {
      throw new UnsupportedOperationException(path);
    }

    @Override
    public <T extends RESTResponse> T postForm(
        String path,
        Map<String, String> form,
        Class<T> type,
        Map<String, String> headers,
        Consumer<ErrorResponse> errors) {
      throw new UnsupportedOperationException(path);
    }

    @Override
    public RESTClient withAuthSession(AuthSession session) {
      return this;
    }

    @Override
    public void close() {}
  }
}
