package dev.firth.rows.servers.snowflake;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A session. Its database and schema may be null. */
final class Client {
    final String database;
    final String schema;
    final String role;
    boolean inTransaction;
    volatile boolean ended;

    Client(String database, String schema, String role) {
        this.database = database;
        this.schema = schema;
        this.role = role;
    }

    List<String> complete(String written) {
        return complete(Translator.name(written));
    }

    List<String> complete(List<String> name) {
        List<String> whole = new ArrayList<>(Arrays.asList(database, schema).subList(0, 3 - name.size()));
        whole.addAll(name);
        return whole;
    }
}
