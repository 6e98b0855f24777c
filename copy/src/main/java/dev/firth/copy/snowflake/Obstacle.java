package dev.firth.copy.snowflake;

import org.jspecify.annotations.Nullable;

/** Why a copy cannot be direct, in words that follow "because". */
final class Obstacle extends Exception {
    private static final long serialVersionUID = 1L;

    Obstacle(String reason) {
        super(reason, null, false, false);
    }

    static void unless(boolean holds, String reason) throws Obstacle {
        if (!holds) {
            throw new Obstacle(reason);
        }
    }

    static void ifAny(@Nullable String reason) throws Obstacle {
        if (reason != null) {
            throw new Obstacle(reason);
        }
    }
}
