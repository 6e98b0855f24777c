package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;

import com.sun.net.httpserver.HttpServer;
import dev.firth.rows.servers.Database;
import dev.firth.storage.ErrorCode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** Against a stub, since the real test server asks for no login. */
class TrinoLoginTest {
    @Test
    void aRefusedLoginIsNamed() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(401, -1);
            exchange.close();
        });
        server.start();
        try {
            Map<String, String> settings =
                    Map.of("host", "127.0.0.1", "port", "" + server.getAddress().getPort(), "user", "firth");
            Database database = new Database("trino", settings, "", new Properties());
            assertFails(ErrorCode.INVALID_CREDENTIALS, "refused the login", () -> database.table("a.b.c"));
        } finally {
            server.stop(0);
        }
    }
}
