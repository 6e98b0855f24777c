package dev.firth.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.query.syntax.Token;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** One query's DuckDB: empty, locked, and with no way to files or the network. */
final class Database implements AutoCloseable {
    /** Temporary disk, as a multiple of the limit on memory. */
    private static final int SPILL = 8;

    /** Goes before a query, so that a position in a macro or a view is not taken for one in the query. */
    private static final String MARGIN = " ".repeat(4096);

    private static final Pattern PRIVATE_SCHEMA = Pattern.compile("(memory\\.)?\"?firth\\$\\d+\"?\\.");

    private final long memory;
    private final Connection connection;
    private final Feed feed = new Feed();

    /** What to do with a prepared query. */
    interface Use<T> {
        T apply(PreparedStatement statement) throws SQLException;
    }

    Database(long memory, Path spill) throws SQLException {
        this.memory = memory;
        Properties settings = new Properties();
        for (String off : List.of(
                "autoinstall_known_extensions",
                "autoload_known_extensions",
                "allow_community_extensions",
                "allow_persistent_secrets")) {
            settings.setProperty(off, "false");
        }
        // A thread needs some memory before it can spill any.
        long threads = Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), memory >> 27));
        settings.setProperty("threads", Long.toString(threads));
        settings.setProperty("memory_limit", memory + "B");
        settings.setProperty("temp_directory", spill.toString());
        this.connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
        feed.register(connection, (int) threads);
        execute(Dialect.SETUP + "SET max_temp_directory_size = '" + SPILL * memory + "B';" + """
                SET errors_as_json = true;
                SET enable_external_access = false;
                SET lock_configuration = true;
                """);
    }

    /** The tree of a text that is one SELECT. */
    Node parse(Sql sql) {
        Syntax syntax = sql.syntax();
        Node parsed;
        try (PreparedStatement statement =
                connection.prepareStatement("SELECT json_serialize_sql(CAST(? AS VARCHAR))")) {
            statement.setString(1, sql.text());
            try (ResultSet result = statement.executeQuery()) {
                result.next();
                parsed = new Node(Json.parseObject(result.getString(1)));
            }
        } catch (SQLException e) {
            throw failure(e, sql, 0);
        } catch (IOException tooDeep) {
            throw QueryErrors.tooComplex(syntax.get(0));
        }
        String problem = parsed.text("error_message");
        Token at = syntax.get(sql.origins(false).applyAsInt(position(parsed)));
        if (parsed.list("statements").size() == 1) {
            return parsed.list("statements").get(0);
        } else if (problem.contains("depth limit") || problem.contains("memory exhausted")) {
            throw QueryErrors.tooComplex(at);
        } else if (problem.startsWith("syntax error")) {
            throw QueryErrors.unexpected(at);
        } else if (parsed.text("error_type").equals("parser")) {
            throw at.error(problem, "Correct the statement");
        }
        throw QueryErrors.refused(
                at,
                problem.startsWith("Only SELECT") ? "this is not one SELECT" : problem,
                "Use only SELECT, WITH and VALUES, and list the values of a PIVOT");
    }

    /** Makes a view of this name in a schema of its own, and returns its full name. */
    String view(String name, Feed.Input input) {
        String schema = Sql.name("firth$" + feed.inputs());
        String view = schema + "." + Sql.name(name);
        try {
            execute("CREATE SCHEMA " + schema + "; CREATE VIEW " + view + " AS " + feed.add(input));
        } catch (SQLException e) {
            throw FirthException.of(e);
        }
        return view;
    }

    /** A function of the one value that a query selects, as text. */
    @Nullable
    String value(String function, Sql sql) {
        return run("SELECT CAST(" + function + "((", sql, ")) AS VARCHAR)", statement -> {
                    try (ResultSet result = statement.executeQuery()) {
                        result.next();
                        return Optional.ofNullable(result.getString(1));
                    }
                })
                .orElse(null);
    }

    /** Prepares a query between two texts. An error names the token that it is about. */
    <T> T run(String before, Sql sql, String after, Use<T> use) {
        String start = before + MARGIN;
        try (PreparedStatement statement = connection.prepareStatement(start + sql.text() + after)) {
            return use.apply(statement);
        } catch (SQLException e) {
            throw failure(e, sql, start.getBytes(UTF_8).length);
        }
    }

    @Override
    public void close() throws SQLException {
        feed.close();
        connection.close();
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private FirthException failure(SQLException e, Sql sql, int offset) {
        FirthException reading = feed.failure();
        if (reading != null) {
            return reading;
        }
        String text = String.valueOf(e.getMessage());
        Node error;
        try {
            error = new Node(Json.parseObject(text.substring(Math.max(0, text.indexOf('{')))));
        } catch (IOException plain) {
            error = new Node(Map.of("exception_message", text));
        }
        String problem = error.text("exception_message");
        Token at = sql.syntax().get(sql.origins(true).applyAsInt(position(error) - offset));
        if (error.text("exception_type").equals("Out of Memory")
                || text.startsWith("Out of Memory")
                || text.contains("bad_alloc")) {
            return problem.contains("max_temp_directory_size")
                    ? QueryErrors.outOfDisk(SPILL * memory)
                    : QueryErrors.outOfMemory(memory);
        } else if (problem.contains("depth limit")) {
            return QueryErrors.tooComplex(at);
        }
        List<String> lines =
                PRIVATE_SCHEMA.matcher(problem).replaceAll("").lines().toList();
        String first = lines.isEmpty() ? "the query failed" : lines.get(0);
        String hint = lines.stream()
                .filter(line -> line.startsWith("Candidate bindings: ") || line.startsWith("Did you mean"))
                .map(line -> line.replaceFirst("^Candidate bindings: (.*)", "Did you mean $1?"))
                .findFirst()
                .orElse("Correct the query");
        return QueryErrors.refused(at, first.length() > 500 ? first.substring(0, 500) + "…" : first, hint);
    }

    private static long position(Node error) {
        return error.text("position").matches("\\d{1,18}") ? Long.parseLong(error.text("position")) : -1;
    }
}
