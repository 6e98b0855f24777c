package dev.firth.catalog.access;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Who is asking. All of a user's roles are always active.
 *
 * @param holders the ids of the user and of its roles
 * @param listener is told what the caller should know beside its results
 */
public record Principal(String id, String name, Set<String> holders, Consumer<String> listener) {
    public static final String ADMINISTRATORS = "accountadmin";
    static final String MONITORS = "monitor";
    public static final String EVERYONE = "public";

    /** Whoever has the server's token, or can open the store. */
    public static final Principal ADMIN = new Principal("admin", "admin", Set.of("admin", ADMINISTRATORS, EVERYONE));

    Principal(String id, String name, Set<String> holders) {
        this(id, name, holders, warning -> {});
    }

    public Principal heardBy(Consumer<String> other) {
        return new Principal(id, name, holders, other);
    }

    public void warn(String warning) {
        listener.accept(warning);
    }

    public boolean administrator() {
        return holders.contains(ADMINISTRATORS);
    }

    /** Refuses one who may not read the metrics, which name tables and jobs whatever the grants. */
    public void requireMonitor() {
        if (!administrator() && !holders.contains(MONITORS)) {
            throw new FirthException(
                    ErrorCode.NOT_GRANTED,
                    "Only an administrator or a monitor may read the metrics",
                    "Have the role " + MONITORS + " granted");
        }
    }

    /** Refuses anyone else. {@code deed} completes "Only an administrator may". */
    public void requireAdministrator(String deed) {
        if (!administrator()) {
            throw new FirthException(
                    ErrorCode.NOT_GRANTED,
                    "Only an administrator may " + deed,
                    "Ask one, or have the role " + ADMINISTRATORS + " granted");
        }
    }
}
