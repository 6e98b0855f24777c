package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import dev.firth.rows.Connection;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.storage.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.xml.stream.XMLInputFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnowflakeLoginTest {
    private static final String PASSPHRASE = "correct horse";
    private static KeyPair keys;

    private final SnowflakeStandIn server = new SnowflakeStandIn();
    private final Database database = server.database();
    private final Database noPassword = database.with("password", null);

    @BeforeAll
    static void generate() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        keys = generator.generateKeyPair();
    }

    @AfterEach
    void stop() throws SQLException {
        server.close();
    }

    private SnowflakeStandIn.Login logIn(Database with) {
        assertThat(Checks.firsts(with.query("SELECT 'in' AS s"))).containsExactly("in");
        return server.logins().get(server.logins().size() - 1);
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der));
    }

    private static String encryptedKey() throws GeneralSecurityException, IOException {
        String scheme = "PBEWithSHA1AndDESede";
        Cipher cipher = Cipher.getInstance(scheme);
        cipher.init(
                Cipher.ENCRYPT_MODE,
                SecretKeyFactory.getInstance(scheme).generateSecret(new PBEKeySpec(PASSPHRASE.toCharArray())));
        byte[] sealed = cipher.doFinal(keys.getPrivate().getEncoded());
        return pem("ENCRYPTED PRIVATE KEY", new EncryptedPrivateKeyInfo(cipher.getParameters(), sealed).getEncoded());
    }

    @Test
    void aPasswordComesWithTheSessionsParameters() {
        SnowflakeStandIn.Login login =
                logIn(database.with("warehouse", "wh", "role", "r", "properties.query_tag", "mine"));
        assertThat(login.address().getQuery())
                .contains("databaseName=sales", "schemaName=public", "warehouse=wh", "roleName=r")
                .doesNotContain("sesame");
        assertThat(login.data().get("LOGIN_NAME")).isEqualTo("reader");
        assertThat(login.data().get("ACCOUNT_NAME")).isEqualTo("acme-test");
        assertThat(Json.write(login.data().get("SESSION_PARAMETERS")))
                .contains(
                        "\"TIMEZONE\":\"UTC\"",
                        "\"QUOTED_IDENTIFIERS_IGNORE_CASE\":\"false\"",
                        "\"ROWS_PER_RESULTSET\":\"0\"",
                        "\"JDBC_QUERY_RESULT_FORMAT\":\"JSON\"",
                        "\"QUERY_TAG\":\"mine\"")
                .doesNotContain("DETECTION");
        Map<?, ?> environment = (Map<?, ?>) login.data().get("CLIENT_ENVIRONMENT");
        assertThat(environment.get("disablePlatformDetection")).isEqualTo("true");
        assertThat(environment.get("PLATFORM")).isEqualTo(List.of("disabled"));
        assertThat(environment.get("CORE_VERSION")).as("the native library's").isNull();
    }

    /** Only the settings are made here. Nothing connects with them. */
    @ParameterizedTest
    @ValueSource(
            strings = {"disablePlatformDetection", "DISABLEPLATFORMDETECTION", "dısableplatformdetectıon", "timezone"})
    void whatFirthFixesCannotBeChanged(String property) {
        Connection connection = database.with("properties." + property, "false").connection();
        assertFails(ErrorCode.INVALID_CONNECTION, "which Firth sets itself", () -> SnowflakeLogin.of(connection));
    }

    @Test
    void aWrongPasswordIsNotRepeated() {
        assertThat(assertFails(
                        ErrorCode.INVALID_CREDENTIALS, "Incorrect", () -> logIn(database.with("password", "hunter2"))))
                .doesNotContain("hunter2");
    }

    @Test
    void aTokenNeedsNoUser() {
        Map<?, ?> data =
                logIn(noPassword.with("user", null, "token", "pat-1\n")).data();
        assertThat(List.of(data.get("AUTHENTICATOR"), data.get("TOKEN")))
                .isEqualTo(List.of("PROGRAMMATIC_ACCESS_TOKEN", "pat-1"));
        data = logIn(noPassword.with("token", "jwt-2", "properties.Authenticator", "oauth"))
                .data();
        assertThat(List.of(data.get("AUTHENTICATOR"), data.get("TOKEN"))).isEqualTo(List.of("OAUTH", "jwt-2"));
    }

    @Test
    void aKeySignsTheLoginAndStaysHere(@TempDir Path folder) throws Exception {
        String plain = pem("PRIVATE KEY", keys.getPrivate().getEncoded());
        Path file = Files.writeString(folder.resolve("key.p8"), encryptedKey());
        for (Database with : List.of(
                noPassword.with("private-key", plain),
                noPassword.with("private-key", plain.replaceAll("\\R", " ")),
                noPassword.with("private-key", encryptedKey().replaceAll("\\R", "\\\\n"), "passphrase", PASSPHRASE),
                noPassword.with("private-key-file", file.toString(), "passphrase", PASSPHRASE))) {
            Map<?, ?> data = logIn(with).data();
            assertThat(data.get("AUTHENTICATOR")).isEqualTo("SNOWFLAKE_JWT");
            // The second is how a PEM text begins in Base64.
            assertThat(Json.write(data)).doesNotContain(PASSPHRASE, "LS0tLS1CRUdJ", "BEGIN");

            String[] token = ((String) data.get("TOKEN")).split("\\.");
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initVerify(keys.getPublic());
            signature.update((token[0] + "." + token[1]).getBytes(UTF_8));
            assertThat(signature.verify(Base64.getUrlDecoder().decode(token[2])))
                    .isTrue();
            byte[] print =
                    MessageDigest.getInstance("SHA-256").digest(keys.getPublic().getEncoded());
            assertThat(Json.parseObject(new String(Base64.getUrlDecoder().decode(token[1]), UTF_8))
                            .get("iss"))
                    .isEqualTo("ACME-TEST.READER.SHA256:" + Base64.getEncoder().encodeToString(print));
        }
    }

    @Test
    void aFaultyKeyIsRefusedBeforeAnyRequest() throws Exception {
        String key = encryptedKey();
        Map<String, Database> faults = Map.of(
                "no passphrase", noPassword.with("private-key", key),
                "cannot be opened with its passphrase", noPassword.with("private-key", key, "passphrase", "hunter2"),
                "is damaged", noPassword.with("private-key", pem("PRIVATE KEY", new byte[] {1, 2, 3})),
                "PEM form",
                        noPassword.with(
                                "private-key",
                                pem("PUBLIC KEY", keys.getPublic().getEncoded())),
                "cannot be read", noPassword.with("private-key-file", key),
                "both password and private-key", database.with("private-key", key),
                "no way to log in", noPassword);
        faults.forEach(
                (message, with) -> assertThat(assertFails(ErrorCode.INVALID_CONNECTION, message, () -> logIn(with)))
                        .doesNotContain("hunter2", key.substring(50, 90)));
        assertThat(server.logins()).isEmpty();
    }

    @Test
    void aProxyCarriesTheRequests() {
        assertThat(logIn(database).address().isAbsolute()).isFalse();
        Database proxied = database.with("proxy", "http://me:hunter2@127.0.0.1:" + server.port());
        SnowflakeStandIn.Login login = logIn(proxied);
        assertThat(login.address().isAbsolute()).isTrue();
        assertThat(Json.write(login.data())).doesNotContain("hunter2");
        assertThat(logIn(proxied.with("no-proxy", "localhost, 127.0.0.1"))
                        .address()
                        .isAbsolute())
                .isFalse();
        assertThat(assertFails(
                        ErrorCode.INVALID_CONNECTION, "proxy", () -> logIn(database.with("proxy", "me:hunter2@"))))
                .doesNotContain("hunter2");
    }

    /** Only the text is made here. Nothing connects to it. */
    @Test
    void theAccountGivesTheHost() {
        Database plain = database.with("host", null, "port", null);
        assertThat(SnowflakeLogin.url(
                        plain.with("account", "my_org-a.eu-west-1").connection()))
                .isEqualTo("jdbc:snowflake://my-org-a.eu-west-1.snowflakecomputing.com:443/?account=my_org-a");
        for (String account : List.of("a/?ssl=off", "a.snowflakecomputing.com", "")) {
            Connection connection = plain.with("account", account).connection();
            assertFails(ErrorCode.INVALID_CONNECTION, "no account's identifier", () -> SnowflakeLogin.url(connection));
        }
    }

    @Test
    void theDriverStaysOffTheClassPath() {
        logIn(database);
        assertThat(getClass().getResource("/net/snowflake/client/api/driver/SnowflakeDriver.class"))
                .isNull();
        assertThat(XMLInputFactory.newFactory().getClass().getName()).doesNotContain("snowflake");
    }
}
