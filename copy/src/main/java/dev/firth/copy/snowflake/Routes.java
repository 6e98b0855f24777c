package dev.firth.copy.snowflake;

import dev.firth.copy.Shortcut;

/** Chooses between a direct and a staged copy. */
public final class Routes {
    private Routes() {}

    /** Asked once for each copy, before any row is read. It writes nothing. */
    public static Shortcut.Choice choose(Shortcut.Request request) {
        return Shortcut.Choice.STREAMED;
    }
}
