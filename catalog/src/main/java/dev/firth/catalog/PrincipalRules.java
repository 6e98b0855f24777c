package dev.firth.catalog;

import dev.firth.catalog.access.Accounts;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user or a role. */
record PrincipalRules(boolean isUser) implements Rules {
    private static final String PASSWORD = "PASSWORD";
    private static final int SHORTEST_PASSWORD = 8;

    /** What Snowflake's scripts say about a user, and Firth has no use for. */
    private static final List<String> IGNORED =
            List.of("TYPE", "DEFAULT_ROLE", "DEFAULT_WAREHOUSE", "DISPLAY_NAME", "FIRST_NAME", "LAST_NAME", "EMAIL");

    @Override
    public List<String> keys() {
        return isUser
                ? Stream.concat(Stream.of(PASSWORD, "DISABLED"), IGNORED.stream())
                        .toList()
                : List.of();
    }

    @Override
    public Entry assign(Entries entries, Entry entry, Options options) {
        Entry changed = Rules.withTruth(entry, Accounts.DISABLED, options, "DISABLED");
        if (!options.has(PASSWORD)) {
            return changed;
        } else if (options.text(PASSWORD).length() < SHORTEST_PASSWORD) {
            throw options.error(PASSWORD, "is too short", "Use at least " + SHORTEST_PASSWORD + " characters");
        }
        return changed.with(Accounts.HASH, Accounts.hashOfPassword(options.text(PASSWORD)));
    }

    @Override
    public Map<String, String> removable(Entry entry) {
        return isUser ? Map.of(PASSWORD, Accounts.HASH, "DISABLED", Accounts.DISABLED) : Map.of();
    }

    @Override
    public List<String> columns() {
        return isUser ? List.of("disabled", "has_password") : List.of();
    }

    @Override
    public Map<String, @Nullable Object> describe(Entries entries, Entry entry) {
        return isUser
                ? Json.object(
                        "disabled", entry.is(Accounts.DISABLED), "has_password", entry.optional(Accounts.HASH) != null)
                : Json.object();
    }
}
