package dev.firth.copy.change;

import dev.firth.rows.Changing;
import dev.firth.rows.Changing.Kind;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the system columns say of a row. */
record Stamp(Kind kind, @Nullable Long version, @Nullable Instant time) {
    /** For a row that no commit is known for. */
    static final Stamp NEW = new Stamp(Kind.INSERT, null, null);

    static Stamp of(Kind kind, Changing.Change change) {
        return new Stamp(kind, change.version(), change.time());
    }

    static boolean isOld(Kind kind) {
        return kind == Kind.DELETE || kind == Kind.UPDATE_PREIMAGE;
    }

    /** In the order of {@link SystemColumns#ALL}. */
    List<@Nullable Object> values() {
        return Arrays.asList(kind.name().toLowerCase(Locale.ROOT), version, time);
    }
}
