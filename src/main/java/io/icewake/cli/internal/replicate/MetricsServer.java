package io.icewake.cli.internal.replicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.icewake.cli.internal.config.JobOptions;
import io.icewake.source.internal.base.Refusal;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.flink.util.NetUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/** Serves the meters of an embedded job to Prometheus. */
final class MetricsServer implements AutoCloseable {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  // With the server's own single thread, one silent client would block every scrape.
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new ExecutorThreadFactory("icewake-metrics"));
  private final HttpServer server;

  private MetricsServer(HttpServer server) {
    this.server = server;
    new JvmMemoryMetrics().bindTo(registry);
    Metrics.addRegistry(registry);
    server.setExecutor(threads);
    server.createContext("/metrics", this::scrape);
    server.start();
  }

  static MetricsServer start(@Nullable String host, int port) {
    String address = Objects.requireNonNullElse(host, "127.0.0.1").strip();
    try {
      return new MetricsServer(HttpServer.create(new InetSocketAddress(address, port), 0));
    } catch (IOException e) {
      throw new Refusal(
          "Cannot serve metrics on %s:%d: %s. Choose another %s",
          address, port, e.getMessage(), JobOptions.METRICS_PORT);
    }
  }

  String url() {
    return "http://" + NetUtils.socketAddressToUrlString(server.getAddress()) + "/metrics";
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    Metrics.removeRegistry(registry);
    registry.close();
  }

  private void scrape(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = registry.scrape().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
