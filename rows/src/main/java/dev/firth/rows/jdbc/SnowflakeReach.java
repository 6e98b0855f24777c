package dev.firth.rows.jdbc;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stage, and how it comes to be.
 *
 * @param path from the stage to the folder that is meant: empty, or with a slash at its end
 * @param definition what follows its name in {@code CREATE TEMPORARY STAGE}, or null if it is the user's own
 * @param folder absent for an internal stage
 */
record SnowflakeReach(
        String stage,
        String path,
        @Nullable Secret definition,
        @Nullable SnowflakeFolder folder) {
    private static final Syntax SYNTAX = SnowflakeDialect.SYNTAX;

    /** Finds stages for one session. Without a session, nothing is known of the user's own. */
    static final class Finder {
        private final @Nullable Session session;
        private final List<String> schema;
        private final SnowflakeOptions options;
        private @Nullable Named named;

        private record Named(String name, String url) {}

        /** {@code schema} takes temporary stages, and completes the name of the user's. */
        Finder(@Nullable Session session, List<String> schema, SnowflakeOptions options) {
            this.session = session;
            this.schema = schema;
            this.options = options;
        }

        /** Why Snowflake cannot reach a folder, or null if it can. */
        @Nullable
        String obstacle(SnowflakeFolder folder) {
            if (external(folder) != null) {
                return null;
            }
            return "Snowflake cannot reach " + folder.location()
                    + (folder.url() == null
                            ? ", which is on this machine"
                            : " without a storage-integration, a SAS, or a stage whose URL covers it");
        }

        @Nullable
        SnowflakeReach external(SnowflakeFolder folder) {
            String url = folder.url();
            if (url == null) {
                return null;
            }
            Named own = named();
            if (own != null && !own.url.isEmpty() && url.startsWith(own.url)) {
                return new SnowflakeReach(own.name, url.substring(own.url.length()), null, folder);
            }
            String address = " URL = " + SYNTAX.literal(url);
            if (options.integration() != null) {
                return temporary(address + " STORAGE_INTEGRATION = " + options.integration(), folder);
            }
            Secret sas = folder.store().sharedSignature(folder.location());
            return sas == null
                    ? null
                    : temporary(
                            address + " CREDENTIALS = (AZURE_SAS_TOKEN = " + SYNTAX.literal("?" + sas.reveal()) + ")",
                            folder);
        }

        /** The user's folder if Snowflake reaches it, else the user's internal stage, else a temporary one. */
        SnowflakeReach staging(@Nullable SnowflakeFolder folder) {
            SnowflakeReach external = folder == null ? null : external(folder);
            Named own = named();
            if (external != null) {
                return external;
            }
            return own != null && own.url.isEmpty()
                    ? new SnowflakeReach(own.name, "", null, null)
                    : temporary("", null);
        }

        private SnowflakeReach temporary(String definition, @Nullable SnowflakeFolder folder) {
            String name = SYNTAX.name("FIRTH_STAGE_" + Syntax.UPPER.apply(SnowflakeRuns.next()));
            return new SnowflakeReach(SYNTAX.name(schema) + "." + name, "", new Secret(definition), folder);
        }

        private @Nullable Named named() {
            if (named == null && options.stage() != null) {
                named = lookUp(TableName.parse(options.stage()));
            }
            return named;
        }

        private Named lookUp(TableName written) {
            List<String> name =
                    new ArrayList<>(schema.subList(0, 3 - written.parts().size()));
            written.parts().forEach(part -> name.add(part.folded(SYNTAX)));
            if (session == null) {
                return new Named(SYNTAX.name(name), "");
            }
            String sql =
                    "SHOW STAGES" + SnowflakeNames.like(name.get(2)) + " IN SCHEMA " + SYNTAX.name(name.subList(0, 2));
            for (Map<String, String> row : SnowflakeRunner.on(session).ask(sql, "name", "url")) {
                if (name.get(2).equals(row.get("name"))) {
                    return new Named(
                            SYNTAX.name(name), row.getOrDefault("url", "").replaceFirst("([^/])$", "$1/"));
                }
            }
            throw new FirthException(
                    ErrorCode.NO_SUCH_OBJECT,
                    "Snowflake shows no stage " + SYNTAX.name(name),
                    "Check the name, and that the role may use it. A part in double quotes keeps its case");
        }
    }

    /** A place below the folder, as a statement names it. */
    String at(String below) {
        return SYNTAX.literal("@" + stage + "/" + path + below);
    }

    void create(SnowflakeRunner runner) {
        if (definition != null) {
            runner.run("CREATE TEMPORARY STAGE " + stage + definition.reveal());
        }
    }

    /** A temporary internal stage takes its files with it. */
    void drop(SnowflakeRunner runner) {
        if (definition != null) {
            SnowflakeRunner.quietly(() -> runner.run("DROP STAGE IF EXISTS " + stage));
        }
    }
}
