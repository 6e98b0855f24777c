package dev.firth.cli;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.SqlSession;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.store.Store;
import dev.firth.formats.Json;
import dev.firth.query.Rows;
import dev.firth.query.syntax.Lexer;
import dev.firth.server.api.SqlJson;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.SettingsText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Run statements in Snowflake's grammar, on the home's store or on a server.",
        footer = "%nWith neither -e nor -f it reads standard input, which at a terminal is a shell."
                + "%nA server gets FIRTH_TOKEN, or else the token in the home.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class SqlCommand implements Subcommand {
    @Option(
            names = {"-e", "--execute"},
            order = 0,
            paramLabel = "TEXT",
            description = "Statements, parted by semicolons. May be repeated.")
    List<String> texts = new ArrayList<>();

    @Option(
            names = {"-f", "--file"},
            order = 1,
            paramLabel = "FILE",
            description = "A script, in UTF-8 or UTF-16. May be repeated.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--server", order = 2, paramLabel = "URL", description = "Run them there.")
    @Nullable
    String server;

    @Mixin
    final CatalogFlags catalogFlags = new CatalogFlags();

    @Mixin
    final StorageFlags storage = new StorageFlags();

    @Mixin
    final CommonFlags common = new CommonFlags();

    /** Where statements run. */
    interface Runner {
        void run(String script, Consumer<Rows> results);

        SqlSession.Place place();

        /** Since this was last asked. */
        List<String> takeWarnings();
    }

    private record Local(SqlSession session) implements Runner {
        @Override
        public void run(String script, Consumer<Rows> results) {
            session.run(script, results);
        }

        @Override
        public SqlSession.Place place() {
            return session.place();
        }

        @Override
        public List<String> takeWarnings() {
            return session.takeWarnings();
        }
    }

    @Override
    public int run(Session session) {
        if (!texts.isEmpty() && !files.isEmpty()) {
            throw usage("-e and -f exclude each other", "Put the text in a file too");
        } else if (storage.partitionZone != null) {
            throw usage("--partition-zone does not apply to statements", "Give a table the option PARTITION_ZONE");
        }
        List<String> scripts =
                files.isEmpty() ? texts : files.stream().map(SqlCommand::read).toList();
        Home home = Home.of(common, session);
        if (server != null) {
            if (catalogFlags.areGiven() || !storage.storage.isEmpty() || storage.storageFile != null) {
                throw usage("A server has its own store, storage and limits", "Leave those flags out");
            }
            return run(new ServerClient(server, home, session), scripts, session);
        }
        Catalog.Settings settings = catalogFlags.settings(home, session);
        try (ObjectStore own = storage.openStore(session);
                Store store = catalogFlags.openStore(home, session);
                Catalog catalog = new Catalog(store, own, settings)) {
            return run(new Local(catalog.session(Principal.ADMIN, "local")), scripts, session);
        }
    }

    private static int run(Runner runner, List<String> scripts, Session session) {
        Console console = session.console();
        List<Rows> results = new ArrayList<>();
        Consumer<Rows> sink = session.json()
                ? results::add
                : rows -> {
                    runner.takeWarnings().forEach(console::warning);
                    ResultText.lines(rows).forEach(console::line);
                };
        try {
            if (!scripts.isEmpty()) {
                scripts.forEach(script -> runner.run(script, sink));
            } else if (console.isInteractive() && !session.json()) {
                new SqlShell(runner, sink).converse(console);
            } else {
                new SqlShell(runner, sink).follow(System.in);
            }
        } catch (FirthException e) {
            if (!session.json()) {
                throw e;
            }
            // What was done before the failure is part of the answer.
            Map<String, @Nullable Object> reply = Json.object("error", e.fields());
            reply.putAll(SqlJson.reply(results, runner.place(), runner.takeWarnings()));
            console.json(reply);
            return e.code().exitCode();
        }
        if (session.json()) {
            console.json(SqlJson.reply(results, runner.place(), runner.takeWarnings()));
        }
        return 0;
    }

    private static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(2 * Lexer.LONGEST_SCRIPT + 4);
            if (in.read() >= 0) {
                throw new FirthException(ErrorCode.LIMIT_EXCEEDED, file + " is too large a script", "Run it in parts");
            }
            return SettingsText.charset(bytes)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new FirthException(
                    ErrorCode.MALFORMED_TEXT, file + " is neither UTF-8 nor UTF-16", "Save it as UTF-8");
        } catch (IOException e) {
            throw usage("The script " + file + " cannot be read", "Check its path");
        }
    }

    private static FirthException usage(String message, String hint) {
        return new FirthException(ErrorCode.USAGE, message, hint);
    }
}
