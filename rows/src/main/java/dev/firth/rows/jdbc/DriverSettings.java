package dev.firth.rows.jdbc;

import dev.firth.rows.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets the properties of a driver that ignores their case, and would pick either of two spellings of one. */
record DriverSettings(Connection connection, Login login) {
    /** Refuses a property of the user's that would compete with it. A null changes nothing. */
    void fix(String key, @Nullable String value) {
        String own = usersValue(key);
        if (value == null) {
            return;
        } else if (own == null) {
            login.set(key, value);
        } else if (!own.equals(value)) {
            throw connection.invalid("has the property " + key + ", which Firth sets itself", "Remove the property");
        }
    }

    void suggest(String key, String value) {
        if (usersValue(key) == null) {
            login.set(key, value);
        }
    }

    @Nullable
    String usersValue(String key) {
        List<String> values = connection.group("properties").entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(key))
                .map(entry -> entry.getValue().reveal())
                .toList();
        if (values.size() > 1) {
            throw connection.invalid("has the property " + key + " in two spellings", "Keep one of them");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    /** Which of several ways to log in the connection has. Null if none. */
    static @Nullable String oneOf(Connection connection, String... keys) {
        List<String> given =
                Stream.of(keys).filter(key -> connection.optional(key) != null).toList();
        if (given.size() > 1) {
            throw connection.invalid("has both " + given.get(0) + " and " + given.get(1), "Keep one way to log in");
        }
        return given.isEmpty() ? null : given.get(0);
    }
}
