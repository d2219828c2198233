package io.icewake.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Stands before a server on this machine, to delay, count and spoil its requests. */
public final class Proxy implements AutoCloseable {
  private static final int BUFFER_BYTES = 128 << 10;

  private final int serverPort;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Queue<Message> requests = new ConcurrentLinkedQueue<>();
  private final AtomicLong bodyBytes = new AtomicLong();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger mostInFlight = new AtomicInteger();
  private volatile Duration delay = Duration.ZERO;
  private volatile Function<Message, Fate> rule = request -> Fate.Plain.PASS;

  public Proxy(String serverUri) throws IOException {
    serverPort = URI.create(serverUri).getPort();
    listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    start(this::accept);
  }

  public String uri() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  public void delay(Duration eachRequest) {
    delay = eachRequest;
  }

  public void rule(Function<Message, Fate> fateOfRequest) {
    rule = fateOfRequest;
  }

  /** Starts counting again. */
  public void reset() {
    requests.clear();
    bodyBytes.set(0);
    mostInFlight.set(0);
  }

  public List<Message> requests() {
    return List.copyOf(requests);
  }

  /** In both directions. */
  public long bodyBytes() {
    return bodyBytes.get();
  }

  /** The requests that have arrived, and whose answers have not begun. */
  public int inFlight() {
    return inFlight.get();
  }

  public int mostInFlight() {
    return mostInFlight.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        sockets.add(client);
        start(() -> serve(client));
      }
    } catch (IOException closed) {
      // The proxy has ended.
    }
  }

  private void serve(Socket socket) {
    try (socket;
        Socket upstream = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      Connection connection =
          new Connection(new Side(socket), new Side(upstream), new byte[BUFFER_BYTES]);
      for (Optional<Message> request = Message.read(connection.client.in);
          request.isPresent() && exchange(request.get(), connection);
          request = Message.read(connection.client.in)) {
        connection.client.out.flush();
      }
      connection.client.out.flush();
    } catch (IOException | InterruptedException ended) {
      // Either side may go at any time, and the other then sees its connection closed.
    } finally {
      sockets.remove(socket);
    }
  }

  /** Returns whether the connection goes on. */
  private boolean exchange(Message request, Connection connection)
      throws IOException, InterruptedException {
    Side client = connection.client;
    Fate fate;
    Message answer;
    requests.add(request);
    mostInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    try {
      Thread.sleep(delay.toMillis());
      fate = rule.apply(request);
      if (fate == Fate.Plain.DROP) {
        return false;
      } else if (!request.header("Expect").isEmpty()) {
        client.out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(UTF_8));
        client.out.flush();
      }
      if (fate == Fate.Plain.HANG) {
        client.in.transferTo(OutputStream.nullOutputStream());
        return false;
      } else if (fate instanceof Fate.Refuse refusal) {
        request.copyBody(client.in, OutputStream.nullOutputStream(), connection.buffer, false);
        String text =
            "<Error><Code>%s</Code><Message>%s</Message></Error>"
                .formatted(refusal.code(), refusal.message());
        send(
            // The answer to a HEAD has no body, so S3's phrase is all that tells of a spent token.
            new Message(
                "HTTP/1.1 "
                    + refusal.status()
                    + (refusal.status() == 400 ? " Bad Request" : " Refused"),
                List.of()),
            request.method().equals("HEAD") ? "" : text,
            client);
        return true;
      }
      answer = forward(request, fate, connection);
    } finally {
      inFlight.decrementAndGet();
    }
    return relay(request, answer, fate, connection);
  }

  private Message forward(Message request, Fate fate, Connection connection) throws IOException {
    Side server = connection.server;
    Message passed = request.without("Expect");
    (fate instanceof Fate.Rewrite ? passed.without("Accept-Encoding") : passed).write(server.out);
    bodyBytes.addAndGet(
        request.copyBody(connection.client.in, server.out, connection.buffer, true));
    server.out.flush();
    return Message.read(server.in).orElseThrow(EOFException::new);
  }

  private boolean relay(Message request, Message answer, Fate fate, Connection connection)
      throws IOException {
    InputStream in = connection.server.in;
    Side client = connection.client;
    long length = request.method().equals("HEAD") ? 0 : answer.contentLength();
    if (fate == Fate.Plain.CUT) {
      if (length > 0) {
        answer.write(client.out);
        Message.copy(in, client.out, length / 2, connection.buffer);
      }
      return false;
    } else if (request.method().equals("HEAD") || answer.target().equals("304")) {
      answer.write(client.out);
    } else if (fate instanceof Fate.Rewrite rewrite) {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      answer.copyBody(in, text, connection.buffer, false);
      send(answer, rewrite.change().apply(text.toString(UTF_8)), client);
    } else {
      answer.write(client.out);
      bodyBytes.addAndGet(answer.copyBody(in, client.out, connection.buffer, true));
    }
    return !answer.header("Connection").equalsIgnoreCase("close");
  }

  private static void send(Message head, String text, Side to) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    List<String> headers =
        new ArrayList<>(head.without("Content-Length").without("Transfer-Encoding").headers());
    headers.add("Content-Length: " + body.length);
    new Message(head.startLine(), headers).write(to.out);
    to.out.write(body);
  }

  private static void start(Runnable task) {
    Thread thread = new Thread(task, "proxy");
    thread.setDaemon(true);
    thread.start();
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Connection(Side client, Side server, byte[] buffer) {}

  private record Side(InputStream in, OutputStream out) {
    Side(Socket socket) throws IOException {
      this(
          new BufferedInputStream(socket.getInputStream()),
          new BufferedOutputStream(socket.getOutputStream()));
      socket.setTcpNoDelay(true);
    }
  }
}
