package dev.firth.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Connection;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A secret is in no file of the store, no result, no error and no line of the audit log. */
class SecretsTest extends SqlTestBase {
    private static final String SECRET = "hunter2hunter2";
    private static final String BUCKET = "CREATE EXTERNAL VOLUME b STORAGE_LOCATIONS = ((NAME = 'b'"
            + " STORAGE_PROVIDER = 'S3COMPAT' STORAGE_BASE_URL = 's3compat://b/' STORAGE_ENDPOINT = 'http://127.0.0.1:1'"
            + " CREDENTIALS = (AWS_KEY_ID = 'k' AWS_SECRET_KEY = %s)))";

    @Test
    void noSecretIsShownOrStored() throws IOException {
        List<Object> seen = new ArrayList<>();
        for (String wrong : List.of(
                BUCKET.formatted(SECRET),
                BUCKET.formatted("\"" + SECRET + "\""),
                BUCKET.formatted("'" + SECRET + "'" + SECRET + "'"),
                BUCKET.formatted("'" + SECRET + " x'"),
                BUCKET.formatted("'s' '" + SECRET + "' = 1"),
                BUCKET.formatted("'s'").replace("http://", "http://u:" + SECRET + "@"),
                BUCKET.formatted("'s'").replace("s3compat://", "s3compat://u:" + SECRET + "@"),
                "CREATE USER u PASSWORD " + SECRET,
                "CREATE USER u PASSWORD = " + SECRET,
                "CREATE CONNECTION c TYPE = postgresql PASSWORD = (" + SECRET + ")")) {
            assertThatThrownBy(() -> run(wrong), wrong)
                    .isInstanceOfSatisfying(FirthException.class, e -> seen.add(e.fields()));
        }
        run(BUCKET.formatted("'" + SECRET + "'") + "; CREATE USER u PASSWORD = '" + SECRET + "'; CREATE CONNECTION c"
                + " TYPE = jdbc URL = 'jdbc:x://h/?pwd=" + SECRET + "' PROPERTIES = ('sslKey' = '" + SECRET + "')");
        run("ALTER USER IF EXISTS nobody SET PASSWORD = \"" + SECRET
                + "\"; CREATE CONNECTION p TYPE = postgresql HOST = 'bob:" + SECRET + "@host' PASSWORD = 86753091");
        refusal("CREATE CONNECTION q TYPE = postgresql PASWORD = 'x'", ErrorCode.INVALID_CONNECTION);
        String token = (String) column(run("ALTER USER u ADD PROGRAMMATIC ACCESS TOKEN t"), "token_secret")
                .get(0);
        admin.run(
                "DESC VOLUME b; SHOW VOLUMES; DESC USER u; SHOW USERS; SHOW TOKENS FOR USER u; DESC CONNECTION c;"
                        + " SHOW CONNECTIONS; SHOW AUDIT LOG",
                seen::add);
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                seen.add(Files.readString(file, ISO_8859_1));
            }
        }

        assertThat(seen.stream()
                        .map(Object::toString)
                        .filter(text -> text.contains(SECRET) || text.contains(token) || text.contains("86753091")))
                .extracting(text -> text.substring(0, Math.min(text.length(), 300)))
                .isEmpty();
        assertThat(catalog.connection("c").required("properties.sslKey")).isEqualTo(SECRET);
    }

    @Test
    void aReferenceIsFollowedWhenItIsUsed() throws IOException {
        Path file = folder.resolve("password");
        run("CREATE CONNECTION c TYPE = 'postgresql' HOST = 'h' PORT = 5433 USER = ENV('WHO') PASSWORD = FILE('" + file
                + "')");

        assertThatThrownBy(() -> catalog.connection("c")).hasMessageContaining("FILE('");
        Files.writeString(file, SECRET + "\r\n");
        environment.put("WHO", "me");
        Connection connection = catalog.connection("C");
        assertThat(Stream.of("port", "user", "password").map(connection::required))
                .containsExactly("5433", "me", SECRET);
        assertThat(column(run("DESCRIBE CONNECTION c"), "property_value")).contains("ENV('WHO')");
    }

    @Test
    void aSecretIsBoundToItsEndpointAndItsKey() {
        run("CREATE CONNECTION c TYPE = postgresql HOST = 'h' PASSWORD = '" + SECRET + "'");

        assertThat(refusal("ALTER CONNECTION c SET HOST = 'other'", ErrorCode.USAGE)
                        .hint())
                .contains("password");
        refusal("ALTER CONNECTION c UNSET HOST", ErrorCode.SYNTAX_ERROR);
        run("ALTER CONNECTION c SET DATABASE = 'd'; ALTER CONNECTION c SET HOST = 'other' PASSWORD = 'new'");
        assertThat(catalog.connection("c").required("password")).isEqualTo("new");
        try (Catalog other = catalog("another key")) {
            assertThatThrownBy(() -> other.connection("c")).hasMessageContaining("another key");
        }
    }
}
