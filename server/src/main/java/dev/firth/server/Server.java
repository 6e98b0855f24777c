package dev.firth.server;

import dev.firth.catalog.Catalog;
import dev.firth.server.http.Faults;
import dev.firth.server.http.Tokens;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.time.Clock;
import java.util.function.Consumer;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** A listening HTTP server over a catalog. */
public final class Server implements AutoCloseable {
    private static final int THREADS = 200;
    /** Room for the deepest namespace of the longest names, escaped. */
    private static final int LARGEST_HEAD = 96 << 10;

    private static final long STOP_MILLIS = 10_000;

    private final org.eclipse.jetty.server.Server jetty;
    private final ServerConnector connector;
    private final Settings settings;

    /**
     * Where to listen, and whom to let in.
     *
     * @param port 0 for any that is free
     * @param tls absent for plain HTTP
     * @param bugs is told of each failure that is Firth's own fault
     */
    public record Settings(
            String address,
            int port,
            Secret token,
            @Nullable Tls tls,
            Consumer<Throwable> bugs) {}

    /** A PKCS #12 file with the server's key and certificate chain. */
    public record Tls(Path keyStore, Secret password) {}

    /** Starts it. Closing it leaves the catalog open. */
    public Server(Catalog catalog, Settings settings) {
        this.settings = settings;
        QueuedThreadPool threads = new QueuedThreadPool(THREADS);
        threads.setName("firth-http");
        this.jetty = new org.eclipse.jetty.server.Server(threads);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(LARGEST_HEAD);
        // Names hold escaped slashes, dots and the separator of namespaces. No path here is ever that of a file.
        http.setUriCompliance(UriCompliance.UNSAFE);
        this.connector = new ServerConnector(jetty, tls(settings.tls), new HttpConnectionFactory(http));
        connector.setHost(settings.address);
        connector.setPort(settings.port);
        connector.setShutdownIdleTimeout(100);
        jetty.addConnector(connector);
        jetty.setHandler(new GracefulHandler(
                new Router(catalog, new Tokens(settings.token, catalog.accounts(), Clock.systemUTC()), settings.bugs)));
        jetty.setErrorHandler((request, response, callback) -> Router.send(
                Faults.error(
                        response.getStatus(), "BadRequestException", "The request is no valid HTTP, or is too large"),
                response,
                callback));
        jetty.setStopTimeout(STOP_MILLIS);
        try {
            jetty.start();
        } catch (Exception e) {
            close();
            throw new FirthException(
                    ErrorCode.USAGE,
                    "The server cannot start on " + settings.address + ", port " + settings.port + ": " + reason(e),
                    settings.tls == null ? "Choose another with --port or --bind" : "Check the port and the key store",
                    e);
        }
    }

    /** With the port that it got, and no slash at the end. */
    public String url() {
        String host = settings.address.contains(":") ? "[" + settings.address + "]" : settings.address;
        return (settings.tls == null ? "http://" : "https://") + host + ":" + connector.getLocalPort();
    }

    /** Lets running requests finish first. */
    @Override
    public void close() {
        try {
            jetty.stop();
        } catch (Exception e) {
            settings.bugs.accept(e);
        }
    }

    private static SslContextFactory.@Nullable Server tls(@Nullable Tls tls) {
        if (tls == null) {
            return null;
        } else if (!Files.isReadable(tls.keyStore)) {
            throw new FirthException(
                    ErrorCode.USAGE, "The key store " + tls.keyStore + " cannot be read", "Check its path");
        }
        SslContextFactory.Server factory = new SslContextFactory.Server();
        factory.setKeyStore(keys(tls));
        factory.setKeyStorePassword(tls.password.reveal());
        return factory;
    }

    private static KeyStore keys(Tls tls) {
        try {
            return KeyStore.getInstance(
                    tls.keyStore.toFile(), tls.password.reveal().toCharArray());
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw e.getCause() instanceof UnrecoverableKeyException
                    ? new FirthException(
                            ErrorCode.USAGE,
                            "The password does not open the key store " + tls.keyStore,
                            "Set FIRTH_TLS_PASSWORD to its password",
                            e)
                    : new FirthException(
                            ErrorCode.USAGE,
                            tls.keyStore + " is no PKCS #12 key store",
                            "To make one of PEM files, run openssl pkcs12 -export -in CERTIFICATE -inkey KEY -out FILE",
                            e);
        }
    }

    private static String reason(Exception failure) {
        return String.valueOf((failure.getCause() instanceof IOException cause ? cause : failure).getMessage());
    }
}
