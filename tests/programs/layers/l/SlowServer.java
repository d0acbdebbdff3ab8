package l;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** Answers "7" after 50 ms, on loopback. */
public final class SlowServer {
    private final HttpServer server;

    public SlowServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", SlowServer::answer);
        server.start();
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/secret?key=secret");
    }

    public void close() {
        server.stop(0);
    }

    private static void answer(HttpExchange exchange) throws IOException {
        try {
            Thread.sleep(50);
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
        exchange.sendResponseHeaders(200, 1);
        try (OutputStream body = exchange.getResponseBody()) {
            body.write('7');
        }
    }
}
