package dev.firth.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.SqlSession;
import dev.firth.formats.Json;
import dev.firth.query.Rows;
import dev.firth.server.http.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Statements and their results as JSON, for the API and its client. */
public final class SqlJson {
    static final long LARGEST_REPLY = 128L << 20;

    private SqlJson() {}

    /** A script, and the place where it starts. */
    public record Request(String sql, SqlSession.Place place) {
        static Request parse(byte[] body) {
            try {
                Map<?, ?> object = Json.parseObject(
                        UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString());
                if (object.get("sql") instanceof String sql
                        && Set.of("sql", "database", "schema").containsAll(object.keySet())) {
                    return new Request(sql, placeOf(object));
                }
            } catch (IOException | ClassCastException malformed) {
                // The parser's message would quote the script, which may hold secrets.
            }
            throw Refusal.badRequest("The body must be a JSON object in UTF-8, with the text sql, and perhaps the text"
                    + " database and the list schema");
        }

        public String toJson() {
            return Json.write(Json.object("sql", sql, "database", place.database(), "schema", place.schema()));
        }

        @Override
        public String toString() {
            return "Statements in " + place;
        }
    }

    public static Map<String, @Nullable Object> reply(
            List<Rows> results, SqlSession.Place place, List<String> warnings) {
        List<Map<String, ?>> objects = new ArrayList<>();
        for (Rows rows : results) {
            List<?> columns = rows.columns().stream()
                    .map(column -> Json.object("name", column.name(), "type", column.type()))
                    .toList();
            objects.add(Json.object("columns", columns, "rows", rows.values()));
        }
        return Json.object(
                "results", objects, "warnings", warnings, "database", place.database(), "schema", place.schema());
    }

    /** Of a request or a reply. A schema of one level may be given as its name. */
    public static SqlSession.Place placeOf(Map<?, ?> object) {
        String database = (String) object.get("database");
        Object schema = object.get("schema");
        List<String> levels = new ArrayList<>();
        for (Object level : schema instanceof String name ? List.of(name) : list(schema)) {
            if (!(level instanceof String text) || text.indexOf(0) >= 0) {
                throw new ClassCastException();
            }
            levels.add(text);
        }
        return new SqlSession.Place(database == null ? Catalog.DATABASE : database, levels);
    }

    public static List<String> warningsOf(Map<?, ?> reply) {
        return list(reply.get("warnings")).stream().map(String::valueOf).toList();
    }

    public static List<Rows> resultsOf(Map<?, ?> reply) {
        List<Rows> results = new ArrayList<>();
        for (Object item : list(reply.get("results"))) {
            Map<?, ?> result = (Map<?, ?>) item;
            List<List<@Nullable Object>> values = new ArrayList<>();
            list(result.get("rows")).forEach(row -> values.add(new ArrayList<>(list(row))));
            results.add(new Rows(
                    list(result.get("columns")).stream()
                            .map(column -> (Map<?, ?>) column)
                            .map(column -> new Rows.Heading(
                                    String.valueOf(column.get("name")), String.valueOf(column.get("type"))))
                            .toList(),
                    values));
        }
        return results;
    }

    /** Roughly, in bytes. */
    static long sizeOf(Rows rows) {
        long size = 0;
        for (List<@Nullable Object> row : rows.values()) {
            for (Object value : row) {
                size += value instanceof String text ? text.length() + 3 : 8;
            }
        }
        return size;
    }

    private static List<?> list(@Nullable Object value) {
        return value == null ? List.of() : (List<?>) value;
    }
}
