package dev.firth.catalog;

import dev.firth.catalog.access.Accounts;
import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Store;
import dev.firth.catalog.store.Trail;
import dev.firth.formats.Json;
import dev.firth.query.Name;
import dev.firth.query.Rows;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statements about a user's tokens, which the user or an administrator may run. */
record UserTokens(Store store, Resolver names) {
    private static final String DAYS = "DAYS_TO_EXPIRY";
    private static final int MOST = 100;

    /** A new token's result is the one place where its text appears. */
    Rows alter(Statement.Alter alter) {
        return store.write(entries -> {
            Trail trail = names.find(entries, alter.target(), alter.ifExists());
            if (trail == null) {
                return SqlErrors.absent(alter.target());
            }
            Entry user = trail.last();
            Name name = alter.change() instanceof Change.AddToken add
                    ? add.name()
                    : ((Change.RemoveToken) alter.change()).name();
            Entry present = entries.find(user.id(), Entry.Kind.TOKEN, name);
            if (alter.change() instanceof Change.AddToken add) {
                // Or a token that is about to end could make one that never does.
                names.principal().requireAdministrator("add a token");
                if (present != null || entries.children(user.id()).size() >= MOST) {
                    throw SqlErrors.refused(
                            alter.target(),
                            present != null ? "has a token " + name + " already" : "has " + MOST + " tokens",
                            "Remove one first");
                }
                return add(entries, user, add);
            } else if (present == null) {
                throw SqlErrors.refused(alter.target(), "has no token " + name, "SHOW TOKENS lists those there are");
            }
            entries.delete(present);
            return SqlErrors.altered();
        });
    }

    Rows show(Statement.@Nullable Target user) {
        List<Entry> tokens = store.read(entries -> entries.children(
                user == null
                        ? names.principal().id()
                        : names.require(entries, user).last().id()));
        return Results.of(
                List.of("created_on", "name", "expires_at", "comment"),
                tokens.stream()
                        .map(token -> Json.object(
                                "created_on", token.optional(Entry.CREATED),
                                "name", token.name(),
                                "expires_at", token.optional(Accounts.EXPIRES),
                                "comment", token.optional(Entry.COMMENT)))
                        .toList());
    }

    private static Rows add(Entries entries, Entry user, Change.AddToken add) throws SQLException {
        Options options = add.options().only(DAYS, Rules.COMMENT);
        Entry entry =
                Entry.create(user.id(), Entry.Kind.TOKEN, Names.valid(add.name().stored()), Map.of());
        String token = Accounts.newToken(entry);
        if (options.has(DAYS)) {
            Instant end = Instant.now().plus(options.number(DAYS, 1, 3650), ChronoUnit.DAYS);
            entry = entry.with(
                    Accounts.EXPIRES, end.truncatedTo(ChronoUnit.SECONDS).toString());
        }
        entries.insert(entry.with(Accounts.HASH, Accounts.hashOfToken(token))
                .with(Entry.COMMENT, options.has(Rules.COMMENT) ? options.text(Rules.COMMENT) : null));
        return Results.of(
                List.of("token_name", "token_secret"),
                List.of(Json.object("token_name", entry.name(), "token_secret", token)));
    }
}
