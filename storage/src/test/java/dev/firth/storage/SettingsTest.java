package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings are resolved here without making any client. */
class SettingsTest {
    private static final Location LAKE = Location.parse("s3://lake");
    private static final Location BOX = Location.parse("abfss://box@acct.dfs.core.windows.net");
    private static final Map<String, String> KEYS =
            Map.of("AWS_ACCESS_KEY_ID", "env-id", "AWS_SECRET_ACCESS_KEY", "hunter2", "AWS_SESSION_TOKEN", "hunter2");

    @TempDir
    Path folder;

    @Test
    void aSectionRanksAbovePairsThenTheFileThenTheEnvironment() throws IOException {
        Path file = file("s3.region=file\n[s3a://lake/]\ns3.region=section");
        Map<String, String> environment = new HashMap<>(KEYS);
        environment.putAll(Map.of("AWS_REGION", "env", "AWS_DEFAULT_REGION", "weaker"));
        List<String> pairs = List.of("client.region=pair");
        Location pond = Location.parse("s3://pond");

        assertThat(Stream.of(
                                Settings.parse(pairs, file, environment).forBucket(LAKE),
                                Settings.parse(pairs, file, environment).forBucket(pond),
                                Settings.parse(List.of(), file, environment).forBucket(pond),
                                Settings.parse(List.of(), null, environment).forBucket(pond))
                        .map(settings -> settings.find(Setting.S3_REGION)))
                .containsExactly("section", "pair", "file", "env");
    }

    @Test
    void credentialsComeWholeFromOnePlace() {
        List<String> pairs = List.of("s3.access-key-id=id", "s3.secret-access-key=hunter2");
        assertThat(Settings.parse(pairs, null, KEYS).forBucket(LAKE).credentials())
                .hasToString("KeyPair[id=id, secret=****, sessionToken=null]");
        assertThat(Settings.parse(List.of("s3.credentials=chain"), null, KEYS)
                        .forBucket(LAKE)
                        .credentials())
                .isEqualTo(new Credentials.Ambient());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            USAGE               | s3.secret-acess-key=hunter2 | s3.secret-acess-key at --storage number 1
            USAGE               | hunter2 | is not KEY=VALUE
            USAGE               | aGVhunter2Q== | Unknown storage setting at
            USAGE               | s3.region=a client.region=hunter2 | s3.region is set again
            USAGE               | s3.region= | s3.region is empty
            USAGE               | s3.endpoint=https://user:hunter2@host | s3.endpoint is not valid
            USAGE               | s3.endpoint=hunter2:9000 | s3.endpoint is not valid
            USAGE               | adls.endpoint=https://host/?sig=hunter2 | adls.endpoint is not valid
            USAGE               | s3.path-style-access=hunter2 | s3.path-style-access is not valid
            USAGE               | io.max-attempts=0 | io.max-attempts is not valid
            INVALID_CREDENTIALS | s3.secret-access-key=hunter2 | lacks s3.access-key-id
            INVALID_CREDENTIALS | s3.session-token=hunter2 | lacks s3.access-key-id
            INVALID_CREDENTIALS | gcs.access-key-id=hunter2 | lacks gcs.secret-access-key
            INVALID_CREDENTIALS | s3.access-key-id=a s3.secret-access-key=hunter2 s3.credentials=chain | s3.credentials
            INVALID_CREDENTIALS | adls.sas-token=sig=hunter2 adls.credentials=managed-identity | Both adls.sas-token
            INVALID_CREDENTIALS | gcs.oauth2.token=hunter2 gcs.credentials=chain | Both gcs.oauth2.token
            INVALID_CREDENTIALS | adls.account-key=hunter2! | not Base64
            INVALID_CREDENTIALS | adls.sas-token=sv=hunter2 | sig field
            INVALID_CREDENTIALS | adls.connection-string=AccountName=hunter2 | no AccountKey
            """)
    void badPairsAreRefusedOnOpeningWithoutTheirValues(ErrorCode code, String pairs, String message) {
        FirthException refusal = assertFails(code, () -> Storage.open(List.of(pairs.split(" ")), null, Map.of()));
        assertThat(refusal).hasMessageContaining(message);
        assertThat(Failures.everythingIn(refusal)).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            USAGE               | s3.region=a~~s3.secret=hunter2 | s3.secret at line 3
            USAGE               | s3.session-token=a~S3.SESSION_TOKEN=hunter2 | set again at line 2
            USAGE               | s3.session-token: hunter2 | line 1
            USAGE               | s3.session-token="hunter2 | unbalanced quotes
            USAGE               | [hunter2] | whole bucket
            USAGE               | [s3://lake/hunter2] | whole bucket
            USAGE               | [s3://id:hunter2@lake] | whole bucket
            USAGE               | [s3://lake]~[s3a://lake] | repeats
            USAGE               | [s3://lake]~gcs.oauth2.token=hunter2 | does not apply to s3://lake
            INVALID_CREDENTIALS | [s3://lake]~s3.endpoint=http://127.0.0.1:1 | no credentials in the section at line 1
            """)
    void badLinesAreRefusedOnOpeningWithoutTheirValues(ErrorCode code, String lines, String message)
            throws IOException {
        Path file = file(lines.replace('~', '\n'));
        FirthException refusal = assertFails(code, () -> Storage.open(List.of(), file, KEYS));
        assertThat(refusal).hasMessageContaining(message);
        assertThat(Failures.everythingIn(refusal)).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsFilesAsEditorsSaveThem(String charset) throws IOException {
        String text = "# café\r\n; note\r\n\r\n [ s3://lake ] # source\r\nexport AWS_ACCESS_KEY_ID = 'id' \r\n"
                + "\ts3.secret-access-key\u00A0=\"a=b#c\" # old\rS3.Region = eu-west-1  # near";
        for (String mark : List.of("", "\uFEFF")) {
            Path file = Files.write(folder.resolve("conf"), (mark + text).getBytes(charset));
            BucketSettings settings = Settings.parse(List.of(), file, Map.of()).forBucket(LAKE);
            Credentials.KeyPair keys = (Credentials.KeyPair) settings.credentials();
            assertThat(List.of(keys.id(), keys.secret().reveal(), settings.find(Setting.S3_REGION)))
                    .containsExactly("id", "a=b#c", "eu-west-1");
        }
    }

    @Test
    void anUnreadableFileIsNamed() {
        assertThat(assertFails(ErrorCode.USAGE, () -> Storage.open(List.of(), folder.resolve("absent"), Map.of())))
                .hasMessageContainingAll("absent", "does not exist");
        assertThat(assertFails(ErrorCode.USAGE, () -> Storage.open(List.of(), folder, Map.of())))
                .hasMessageContaining("folder");
    }

    @ParameterizedTest
    @CsvSource({
        "s3://lake, s3.credentials=chain",
        "gs://lake, gcs.service-account-file",
        "abfss://box@acct.dfs.core.windows.net, adls.credentials=managed-identity"
    })
    void ambientIdentityIsNeverAssumed(String root, String way) {
        Settings settings = Settings.parse(List.of(), null, Map.of("AWS_PROFILE", "dev", "AZURE_CLIENT_ID", "id"));
        assertThat(assertFails(ErrorCode.INVALID_CREDENTIALS, () -> settings.forBucket(Location.parse(root)))
                        .hint())
                .contains(way);
    }

    @Test
    void aBrokenEnvironmentStopsOnlyItsOwnProvider() {
        Settings settings = Settings.parse(
                List.of(),
                null,
                Map.of("AWS_ACCESS_KEY_ID", "id", "AZURE_STORAGE_KEY", "a2V5", "AZURE_STORAGE_SAS_TOKEN", "sig=x"));
        assertThat(settings.forBucket(BOX).credentials()).isInstanceOf(Credentials.AccountKey.class);
        assertThat(assertFails(ErrorCode.INVALID_CREDENTIALS, () -> settings.forBucket(LAKE)))
                .hasMessageContaining("AWS_SECRET_ACCESS_KEY");
    }

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("conf"), text);
    }
}
