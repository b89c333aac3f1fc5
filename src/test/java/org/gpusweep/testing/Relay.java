package org.gpusweep.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes connections on from one port of 127.0.0.1 to another, also as an HTTP proxy. */
public final class Relay implements AutoCloseable {
  private static final String FAULT =
      "HTTP/1.1 500 Internal Server Error\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger tunnels = new AtomicInteger();
  private final Set<String> doomed = ConcurrentHashMap.newKeySet();

  public Relay(int targetPort) throws IOException {
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket("127.0.0.1", targetPort);
            AtomicBoolean fail = new AtomicBoolean();
            threads.submit(() -> copy(client, server, text -> request(text, client, fail)));
            threads.submit(() -> copy(server, client, text -> answer(text, fail)));
          }
        });
  }

  public String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** How often it has been used as a proxy. */
  public int tunnels() {
    return tunnels.get();
  }

  /** The next request that starts so is carried out, but answered with status 500. */
  public void failAfter(String requestStart) {
    doomed.add(requestStart);
  }

  public boolean hasFailedAll() {
    return doomed.isEmpty();
  }

  private interface Change {
    String apply(String text) throws IOException;
  }

  private String request(String text, Socket client, AtomicBoolean fail) throws IOException {
    if (text.startsWith("CONNECT ")) {
      tunnels.incrementAndGet();
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
      return "";
    }
    if (doomed.removeIf(text::startsWith)) {
      fail.set(true);
    }
    return text;
  }

  private static String answer(String text, AtomicBoolean fail) {
    return fail.get() && text.contains("HTTP/1.1 200") ? FAULT : text;
  }

  private static boolean copy(Socket from, Socket to, Change change) throws IOException {
    try (from;
        to) {
      byte[] buffer = new byte[1 << 16];
      for (int size; (size = from.getInputStream().read(buffer)) >= 0; ) {
        String text = change.apply(new String(buffer, 0, size, ISO_8859_1));
        to.getOutputStream().write(text.getBytes(ISO_8859_1));
      }
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdown();
  }
}
