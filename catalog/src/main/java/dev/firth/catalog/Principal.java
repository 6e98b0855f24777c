package dev.firth.catalog;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.Set;

/**
 * Who is asking. All of a user's roles are always active.
 *
 * @param holders the ids of the user and of its roles
 */
public record Principal(String id, String name, Set<String> holders) {
    static final String ADMINISTRATORS = "accountadmin";
    static final String EVERYONE = "public";

    /** Whoever has the server's token, or can open the store. */
    public static final Principal ADMIN = new Principal("admin", "admin", Set.of("admin", ADMINISTRATORS, EVERYONE));

    public boolean administrator() {
        return holders.contains(ADMINISTRATORS);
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
