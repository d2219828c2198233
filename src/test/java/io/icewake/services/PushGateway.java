package io.icewake.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Takes what Flink's Prometheus reporter pushes. The reporter that serves would listen on every
 * address, and one class names the series for both.
 */
final class PushGateway implements AutoCloseable {
  private final Map<String, String> latest = new ConcurrentHashMap<>();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  PushGateway() throws IOException {
    server.createContext(
        "/",
        exchange -> {
          latest.put(
              exchange.getRequestURI().getPath(),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(202, -1);
          exchange.close();
        });
    server.start();
  }

  /** For Flink's config file. */
  String settings() {
    return """
        metrics.reporter.push.factory.class: org.apache.flink.metrics.prometheus.PrometheusPushGatewayReporterFactory
        metrics.reporter.push.hostUrl: http://127.0.0.1:%d
        metrics.reporter.push.interval: 2s
        """
        .formatted(server.getAddress().getPort());
  }

  /** The last push of each process, in Prometheus's text. */
  String export() {
    return String.join("\n", latest.values());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
