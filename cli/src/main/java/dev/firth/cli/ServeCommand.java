package dev.firth.cli;

import dev.firth.bridge.Lake;
import dev.firth.catalog.Catalog;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.store.Store;
import dev.firth.copy.Durations;
import dev.firth.formats.Json;
import dev.firth.server.Server;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Serve Delta tables, and native Iceberg ones, through an Iceberg REST catalog.",
        footer = "%nClients send the administrator's token: FIRTH_TOKEN, or else the one in the home's file 'token'.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class ServeCommand implements Subcommand {
    private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(1);
    private static final int SHORT_TOKEN = 16;

    @Option(
            names = "--lake",
            order = 0,
            paramLabel = "ROOT",
            description = "Serve every Delta table under a root, now and later. May be repeated.")
    List<String> lakes = new ArrayList<>();

    @Option(
            names = "--to",
            order = 1,
            paramLabel = "DIR",
            description = "Where the lake's mirrors go. Default: each table's _iceberg.")
    @Nullable
    String to;

    @Option(
            names = "--interval",
            order = 2,
            paramLabel = "TIME",
            description = "How often to look for commits and tables, besides at each load. Default: 30s.")
    String interval = "30s";

    @Option(names = "--port", order = 20, paramLabel = "N", description = "Default: 8181. With 0, any that is free.")
    int port = 8181;

    @Option(
            names = "--bind",
            order = 21,
            paramLabel = "ADDRESS",
            description = "The address to listen on. Default: 127.0.0.1.")
    String address = "127.0.0.1";

    @Option(
            names = "--tls",
            order = 22,
            paramLabel = "FILE",
            description = "Serve HTTPS with a PKCS #12 key store, whose password is FIRTH_TLS_PASSWORD.")
    @Nullable
    Path keyStore;

    @Mixin
    final CatalogFlags catalogFlags = new CatalogFlags();

    @Mixin
    final JobFlags jobFlags = new JobFlags();

    @Mixin
    final SettingFlags settings = new SettingFlags();

    @Mixin
    final CommonFlags common = new CommonFlags();

    @Override
    public int run(Session session) {
        Duration pause = Durations.parse("--interval", interval);
        require(
                pause.compareTo(SHORTEST_INTERVAL) >= 0,
                "--interval is below 1s",
                "A load sees every commit, whatever the interval");
        require(port >= 0 && port <= 65_535, "--port " + port + " is no port", "Give one from 0 to 65535");
        require(
                to == null || lakes.size() == 1,
                "--to needs exactly one --lake",
                "Leave it out to keep each mirror in its table");
        JobFlags.Limits limits = jobFlags.limits();
        Home home = Home.of(common, session);
        Secret given = session.secret(Home.TOKEN_VARIABLE);
        Secret token = home.checked(given == null ? home.token() : given);
        Catalog.Settings brought = catalogFlags.settings(home, session);
        warnIfExposed(token, session.console());
        Server.Tls tls = keyStore == null
                ? null
                : new Server.Tls(
                        keyStore, Objects.requireNonNullElse(session.secret("FIRTH_TLS_PASSWORD"), new Secret("")));
        Server.Settings listening =
                new Server.Settings(address, port, token, tls, bug -> report(bug, session.console()));
        try (Shutdown shutdown = new Shutdown();
                ObjectStore files = settings.storage.openStore(session);
                Store store = catalogFlags.openStore(home, session);
                Catalog catalog = new Catalog(store, files, brought)) {
            catalog.serve(roots(files), settings.options().forEngines(), pause);
            try (Server server = new Server(catalog, listening)) {
                // Before a run is taken, and before anyone hears of a server that could be told to stop.
                shutdown.arm();
                catalog.jobs().serve(limits.settings(files, home, session, server.url(), pause, listening.bugs()));
                announce(
                        server,
                        catalog.overview().tables(Principal.ADMIN).size(),
                        given == null ? home.tokenFile() : null,
                        session);
                shutdown.await();
            }
        }
        return 0;
    }

    private List<Lake> roots(ObjectStore files) {
        return lakes.stream()
                .map(Location::parse)
                .distinct()
                .map(root ->
                        to == null ? Lake.at(files, root) : Lake.at(files, root).to(Location.parse(to)))
                .toList();
    }

    private void announce(Server server, int tables, @Nullable Path tokenFile, Session session) {
        if (session.json()) {
            session.console()
                    .json(Json.object(
                            "url",
                            server.url(),
                            "catalog_uri",
                            server.url() + "/iceberg",
                            "warehouse",
                            Catalog.DATABASE,
                            "token_file",
                            tokenFile));
            return;
        }
        session.console().line("Iceberg REST catalog: " + server.url() + "/iceberg");
        session.console().line("Dashboard: " + server.url() + "/");
        session.console().line("Token: " + (tokenFile == null ? Home.TOKEN_VARIABLE : "in " + tokenFile));
        if (!lakes.isEmpty()) {
            session.console().line("Serving " + Console.count(tables, "table"));
        }
    }

    private void warnIfExposed(Secret token, Console console) {
        try {
            if (InetAddress.getByName(address).isLoopbackAddress()) {
                return;
            }
        } catch (UnknownHostException e) {
            throw new FirthException(
                    ErrorCode.USAGE, "--bind " + address + " is no address", "Give one of this machine's", e);
        }
        require(
                token.reveal().length() >= SHORT_TOKEN,
                "The token is too short for a server that others can reach",
                "Use at least " + SHORT_TOKEN + " characters");
        if (keyStore == null) {
            console.warning("Tokens will cross the network as plain text. Use --tls, or a proxy that does");
        }
    }

    private static void report(Throwable bug, Console console) {
        bug.printStackTrace(console.err);
        console.err.flush();
    }

    private static void require(boolean holds, String message, String hint) {
        if (!holds) {
            throw new FirthException(ErrorCode.USAGE, message, hint);
        }
    }
}
