package dev.firth.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.servers.PostgresServer;
import dev.firth.storage.FirthException;
import dev.firth.storage.Redactor;
import dev.firth.storage.Secret;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same contract on SQLite and PostgreSQL. */
class StoreTest {
    private static final Entry ENTRY = Entry.create(Entry.ROOT, Entry.Kind.TABLE, "é 😀", Map.of("key", "a\0'\"b"));

    @TempDir
    Path folder;

    @Test
    void aRefusedLoginSaysWhereThePasswordGoes() {
        SQLException refusal = new SQLException("FATAL: password authentication failed for user \"firth\"");

        assertThat(StoreErrors.storeFailed(new Redactor(), refusal).hint()).contains("FIRTH_STORE_PASSWORD");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteIsWholeOrAbsentAndAStaleOneLoses(boolean postgres) {
        Secret url = url(postgres);
        try (Store store = Store.open(url, null)) {
            assertThatThrownBy(() -> store.write(entries -> {
                        entries.insert(ENTRY);
                        throw new IllegalStateException();
                    }))
                    .isInstanceOf(IllegalStateException.class);
            assertThat(all(store)).isEmpty();
            insert(store);
            assertThat(all(store)).containsExactly(ENTRY);
            assertThat(store.<Boolean>write(entries -> entries.replace(ENTRY.movedTo(Entry.ROOT, "first"))))
                    .isTrue();
            assertThat(store.<Boolean>write(entries -> entries.replace(ENTRY.movedTo(Entry.ROOT, "second"))))
                    .isFalse();
        }
        try (Store reopened = Store.open(url, null)) {
            assertThat(all(reopened)).extracting(Entry::name).containsExactly("first");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMigrationKeepsTheEntriesAndShutsOutOlderCode(boolean postgres) {
        Secret url = url(postgres);
        try (Store store = Store.open(url, null)) {
            insert(store);
        }
        String step = "ALTER TABLE firth_entries ADD COLUMN note TEXT";

        assertThatThrownBy(() -> Store.open(url, null, after(step, "NO SQL"))).isInstanceOf(FirthException.class);
        Store.open(url, null).close();
        try (Store newer = Store.open(url, null, after(step))) {
            assertThat(all(newer)).containsExactly(ENTRY);
        }
        assertThatThrownBy(() -> Store.open(url, null)).hasMessageContaining("schema version 2");
    }

    @Test
    void aPasswordIsInNoError() {
        String right = url(true).reveal();
        for (String url : List.of(
                right.replace(PostgresServer.PASSWORD, "hunter2"),
                "jdbc:postgresql:/x?password=hunter2",
                "jdbc:mysql://127.0.0.1/?password=hunter2")) {
            assertThatThrownBy(() -> Store.open(new Secret(url), null))
                    .isInstanceOf(FirthException.class)
                    .satisfies(failure -> {
                        StringWriter trace = new StringWriter();
                        failure.printStackTrace(new PrintWriter(trace));
                        assertThat(trace.toString()).doesNotContain("hunter2");
                    });
        }
    }

    private Secret url(boolean postgres) {
        return new Secret(
                postgres
                        ? PostgresServer.shared().newDatabase().url() + "?user=" + PostgresServer.USER + "&password="
                                + PostgresServer.PASSWORD
                        : "jdbc:sqlite:" + folder.resolve("catalog.db"));
    }

    private static List<List<String>> after(String... step) {
        return Stream.concat(Migrations.STEPS.stream(), Stream.of(List.of(step)))
                .toList();
    }

    private static void insert(Store store) {
        store.write(entries -> {
            entries.insert(ENTRY);
            return true;
        });
    }

    private static List<Entry> all(Store store) {
        return store.read(entries -> entries.children(Entry.ROOT));
    }
}
