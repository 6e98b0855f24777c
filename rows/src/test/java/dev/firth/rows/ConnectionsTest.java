package dev.firth.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionsTest {
    private static final String START = "db:\n  type: jdbc\n";

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"0123", "no", "1e3", "null", "~", "0x1F", "1.10", "2024-01-01", "a#b", "p$$w$d\\1", "é😀"})
    void aScalarStaysTheTextThatWasTyped(String typed) {
        assertThat(settings(START + "  password: " + typed)).isEqualTo(Map.of("password", typed));
    }

    @Test
    void mapsAndListsFlattenAndAnchorsMerge() {
        String yaml = """
                x-base: &base {type: Trino, user: all, port: 1}
                more: &more {port: 2, host: h}
                connections:
                  db:
                    <<: [*base, *more]
                    user: me
                    empty: ''
                    properties: {a: {b: c}, d.e: f}
                    names: [x, {env: DB_USER}]
                ---
                """;
        assertThat(load(yaml).get("db").type()).isEqualTo("trino");
        assertThat(settings(yaml))
                .hasToString(
                        "{empty=, host=h, names.0=x, names.1=${ann}, port=1, properties.a.b=c, properties.d.e=f, user=me}");
        assertThat(load("connections:\n  type: jdbc").get("connections").type()).isEqualTo("jdbc");
    }

    @Test
    void referencesAreResolvedOnceAndOnlyForTheConnectionInUse() throws IOException {
        Files.writeString(home.resolve("secret"), "\uFEFF two\nlines \r\n", UTF_16LE);
        String yaml = START + """
                  a: {file: secret}
                  b: {file: ~/secret}
                  c: "//${DB_USER}/$${DB_USER}"
                other: {type: jdbc, a: {env: UNSET}, b: {file: missing}}
                """;
        assertThat(settings(yaml))
                .isEqualTo(Map.of("a", " two\nlines ", "b", " two\nlines ", "c", "//${ann}/${DB_USER}"));
        assertThat(refusal(ErrorCode.INVALID_CONNECTION, () -> load(yaml).get("other")))
                .contains("key a at line 6", "UNSET");
    }

    @Test
    void driversAreFoundFromTheFilesFolder() {
        assertThat(settings(START + "  driver: [a.jar, /b.jar]"))
                .isEqualTo(Map.of("driver.0", home + "/a.jar", "driver.1", "/b.jar"));
        assertThat(settings(START + "  driver: /b.jar, ~/a.jar")).containsValue("/b.jar," + home + "/a.jar");
    }

    @Test
    void readsTheFileAsEditorsSaveIt() {
        String yaml = "# café\n" + START + "  password: \"é\"\t# note\n  user:\tme\t\n";
        for (Charset charset : List.of(UTF_8, UTF_16, UTF_16LE)) {
            for (String saved : List.of(yaml, "\uFEFF" + yaml, yaml.replace("\n", "\r\n"), yaml.replace('\n', '\r'))) {
                assertThat(revealed(load(saved, charset).get("db"))).isEqualTo(Map.of("password", "é", "user", "me"));
            }
        }
        assertThat(load("# café\n" + START, ISO_8859_1).get("db").type()).isEqualTo("jdbc");
        assertThat(refusal(
                        ErrorCode.INVALID_CONNECTION,
                        () -> load(yaml, ISO_8859_1).get("db")))
                .contains("line 4", "UTF-8");
    }

    static List<Arguments> slips() {
        return List.of(
                arguments("  password: 'hunter2\n", "starts at line 3"),
                arguments("  password: \"hunter2\\q\"", "single quotes"),
                arguments("  password: @hunter2", "Line 3"),
                arguments("  password: *hunter2", "alias"),
                arguments("  password: &hunter2", "has no value"),
                arguments("  password: !hunter2 x", "tag"),
                arguments("  password: #hunter2", "password at line 3"),
                arguments("  password: {hunter2}", "no value"),
                arguments("  password: {{hunter2}}", "Line 3"),
                arguments("  password:hunter2\n", "space after"),
                arguments("  password: “hunter2”", "typographic"),
                arguments("  password: hunter2\u00A0", "invisible"),
                arguments("  password: hunter2\u0007", "Line 3"),
                arguments("\tpassword: hunter2", "tab"),
                arguments("\u00A0\u00A0password: hunter2", "no-break"),
                arguments("  password: hunter2\n  password: hunter2", "password at line 4"),
                arguments("  a.b: hunter2\n  a: {b: hunter2}", "a.b at line 4"),
                arguments("  password:\u00A0hunter2\n  user: me", "no-break space"),
                arguments("```", "Markdown fence"),
                arguments("db: {type: jdbc}", "db at line 3"),
                arguments("  password: {env: hunter2}", "a variable that is empty"),
                arguments("  password: {env: A, default: hunter2}", "malformed reference"),
                arguments("  password: ${A:-hunter2}", "malformed reference"),
                arguments("  password: {file: hunter2}", "does not exist"),
                arguments("other: {password: a,hunter2}", "Line 3"),
                arguments("password: hunter2", "where a map belongs"),
                arguments("connections: {}", "beside connections:"),
                arguments("---\nother: hunter2", "second YAML document"));
    }

    @ParameterizedTest
    @MethodSource("slips")
    void aSlipIsNamedWithoutItsValue(String lines, String explanation) {
        assertThat(refusal(ErrorCode.INVALID_CONNECTION, () -> settings(START + lines)))
                .contains(explanation)
                .doesNotContain("hunter2");
    }

    @Test
    void noDamageEscapesAsAnotherException() {
        String yaml = "%YAML 1.2\n---\n" + START
                + "  a: &x {b: [\"\\U0001F600hunter2\", !!str c]}\n  d: *x\n  e: |2\n    hunter2\n";
        String marks = "{}[]:,&*!|>'\"%@`#?-\\\t\n\r 9F\u0085\uFEFF";
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 1500; i++) {
            StringBuilder damaged = new StringBuilder(yaml);
            damaged.setCharAt(random.nextInt(yaml.length()), marks.charAt(random.nextInt(marks.length())));
            damaged.setLength(i % 5 == 0 ? random.nextInt(yaml.length()) : yaml.length());
            FirthException failure = catchThrowableOfType(FirthException.class, () -> settings(damaged.toString()));
            if (failure != null) {
                assertThat(failure).hasNoCause().hasMessageNotContaining("hunter2");
                refused++;
            }
        }
        assertThat(refused).isBetween(500, 1499);
    }

    @Test
    void limitsAreRefused() {
        StringBuilder doubling = new StringBuilder(START + "  a0: &a0 [x, x, x, x, x, x]\n");
        for (int i = 1; i < 12; i++) {
            doubling.append("  a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ",").repeat(6) + "]\n");
        }
        for (String yaml :
                List.of(doubling.toString(), "[".repeat(100_000), START + "  a: &a [*a]", "db: &a {<<: *a}")) {
            refusal(ErrorCode.LIMIT_EXCEEDED, () -> load(yaml));
        }
        assertThat(refusal(ErrorCode.INVALID_CONNECTION, () -> load("#".repeat((1 << 20) + 1))))
                .contains("1 MiB");
    }

    @Test
    void anUnknownNameOrTypeSaysWhatThereIs() {
        Path file = home.resolve("connections.yaml");
        assertThat(refusal(
                        ErrorCode.INVALID_CONNECTION,
                        () -> Connections.load(file, Map.of()).get("db")))
                .contains(file + " does not exist");
        assertThat(refusal(ErrorCode.INVALID_CONNECTION, () -> load("# none").get("db")))
                .contains("defines none");
        Connections connections = load("a: {type: oracle}\nb: {url: x}");
        assertThat(refusal(ErrorCode.INVALID_CONNECTION, () -> connections.get("c")))
                .contains("one of a, b");
        assertThat(refusal(ErrorCode.INVALID_CONNECTION, () -> connections.get("a")))
                .contains("line 1", "jdbc");
        assertThat(refusal(ErrorCode.INVALID_CONNECTION, () -> connections.get("b")))
                .contains("b has no type");
    }

    @Test
    void aStorageConnectionIsBoundByItsRoot() throws IOException {
        Files.writeString(Files.createDirectory(home.resolve("lake")).resolve("t.csv"), "a");
        Files.createSymbolicLink(home.resolve("lake/link"), Path.of("../connections.yaml"));
        Connection lake = load("lake: {type: storage, root: lake}").get("lake");

        assertThat(Connections.resolve(lake, "")).isEqualTo(Location.of(home.resolve("lake")));
        try (ObjectStore store = Connections.openStore(lake)) {
            assertThat(store.read(Connections.resolve(lake, "/x/../t.csv"))).containsExactly('a');
            refusal(ErrorCode.OUTSIDE_ROOT, () -> store.read(Connections.resolve(lake, "link")));
        }
        Connection bucket = load("b: {type: storage, root: 's3://bucket'}").get("b");
        for (String path : List.of("..", "../lake2/t", "a/../../t", "s3://other/t", "file:///etc")) {
            refusal(ErrorCode.OUTSIDE_ROOT, () -> Connections.resolve(lake, path));
            refusal(ErrorCode.OUTSIDE_ROOT, () -> Connections.resolve(bucket, path));
        }
    }

    @Test
    void storageSettingsAreCheckedBeforeAnyRequest() {
        String start = "db:\n  type: storage\n  root: s3://bucket/lake\n";
        assertThat(refusal(ErrorCode.INVALID_CREDENTIALS, () -> open(start))).contains("the connection db");
        for (String setting : List.of("s3: {regoin: hunter2}", "s3.endpoint: hunter2", "adls.sas-token: hunter2")) {
            assertThat(refusal(ErrorCode.INVALID_CONNECTION, () -> open(start + "  " + setting)))
                    .contains("the connection db")
                    .doesNotContain("hunter2", "--storage");
        }
        for (String yaml : List.of(START, "db: {type: storage}", "db: {type: storage, root: 's3://a:hunter2@b'}")) {
            assertThat(refusal(ErrorCode.INVALID_CONNECTION, () -> open(yaml))).doesNotContain("hunter2");
        }
    }

    private void open(String yaml) {
        Connections.openStore(load(yaml).get("db")).close();
    }

    private Map<String, String> settings(String yaml) {
        return revealed(load(yaml).get("db"));
    }

    private static Map<String, String> revealed(Connection connection) {
        Map<String, String> settings = new TreeMap<>();
        connection.settings().forEach((key, value) -> settings.put(key, value.reveal()));
        return settings;
    }

    private Connections load(String yaml) {
        return load(yaml, UTF_8);
    }

    private Connections load(String yaml, Charset charset) {
        try {
            Path file = Files.write(home.resolve("connections.yaml"), yaml.getBytes(charset));
            return Connections.load(file, Map.of("DB_USER", "${ann}", "HOME", home.toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String refusal(ErrorCode code, Runnable action) {
        FirthException failure = catchThrowableOfType(FirthException.class, action::run);
        assertThat(failure).isNotNull().hasNoCause();
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        return failure.getMessage() + "\n" + failure.hint();
    }
}
