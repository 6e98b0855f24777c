package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static dev.firth.storage.Failures.everythingIn;
import static dev.firth.storage.FaultProxy.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.FaultProxy.Action;
import dev.firth.storage.servers.S3Server;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Leases and roles against a scripted token service. */
class LeaseTest {
    private static final Location ORDERS = Location.parse("s3://lake/orders");
    private static final String ROLE = "s3.role-arn=arn:aws:iam::123456789012:role/lake";
    private static final String SECRET = "the-stores-own-secret";

    @TempDir
    Path folder;

    private final AtomicInteger issued = new AtomicInteger();
    private final List<ObjectStore> opened = new ArrayList<>();
    private volatile Instant now = Instant.parse("2999-01-01T00:00:00Z");
    private final Clock clock = new Clock() {
        @Override
        public Instant instant() {
            return now;
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    };
    private FaultProxy server;

    @BeforeEach
    void start() throws IOException {
        server = new FaultProxy();
        server.always((request, upstream, client) -> (request.method().equals("POST")
                        ? session("secret-" + issued.incrementAndGet())
                        : reply(204, ""))
                .perform(request, upstream, client));
    }

    @AfterEach
    void stop() throws IOException {
        opened.forEach(ObjectStore::close);
        server.close();
    }

    @Test
    void aLeaseHasAllThatAClientNeedsAndNoKeyOfTheStore() {
        Lease lease = open("s3.region=eu-west-1")
                .lease(List.of(ORDERS.resolve("_iceberg"), ORDERS), false)
                .get(0);

        Map<String, String> config = new HashMap<>();
        lease.config().forEach((key, value) -> config.put(key, value.reveal()));
        assertThat(lease.prefixes()).containsExactly("s3://lake/orders/");
        assertThat(config)
                .isEqualTo(Map.of(
                        "s3.access-key-id", "id-of-secret-1",
                        "s3.secret-access-key", "secret-1",
                        "s3.session-token", "token",
                        "s3.session-token-expires-at-ms",
                                "" + now.plusSeconds(3600).toEpochMilli(),
                        "s3.endpoint", server.endpoint(),
                        "s3.path-style-access", "true",
                        "s3.region", "eu-west-1",
                        "client.region", "eu-west-1"));
        assertThat(lease.toString()).doesNotContain("secret-1");
        assertThat(form(0)).contains("\"arn:aws:s3:::lake/orders/*\"").doesNotContain("Put", "Delete", "RoleArn");

        server.next(session(SECRET));
        assertFails(ErrorCode.INVALID_CREDENTIALS, () -> open(ROLE).lease(List.of(ORDERS), false));
    }

    @Test
    void aLeaseIsSharedForHalfItsLifeAndNeverBetweenReadersAndWriters() {
        ObjectStore store = onClock();
        assertThat(IntStream.range(0, 8).parallel().mapToObj(i -> secret(store, false)))
                .containsOnly("secret-1");
        assertThat(secret(store, true)).isEqualTo("secret-2");
        now = now.plusSeconds(1799);
        assertThat(secret(store, false)).isEqualTo("secret-1");
        now = now.plusSeconds(1);
        assertThat(secret(store, false)).isEqualTo("secret-3");
    }

    @Test
    void aNameNeverBecomesAPattern() {
        Location odd = Location.parse("s3://lake/a*b?${aws:username}\"é");
        assertThat(new SessionPolicy(true, "aws-cn", false, List.of()).toJson(List.of(odd)))
                .contains("\"arn:aws-cn:s3:::lake/a${*}b${?}${$}{aws:username}\\u0022\\u00e9/*\"")
                .contains("\"s3:prefix\":[\"a${*}b${?}${$}{aws:username}\\u0022\\u00e9/*\"]");

        for (String name : List.of("a*", "a?", "${aws:username}", "é".repeat(200))) {
            List<Location> folders = List.of(ORDERS.resolve(name));
            assertThat(open().lease(folders, false)).isEmpty();
            assertFails(ErrorCode.UNSUPPORTED_STORE, () -> open("s3.vend=true").lease(folders, false));
        }
        assertThat(server.requests()).isEmpty();
    }

    @Test
    void aStoreThatCannotVendAsksNobody() {
        String sts = "s3.sts-endpoint=" + server.endpoint();
        List<String> awsWithNoRole = List.of("s3.access-key-id=id", "s3.secret-access-key=" + SECRET, sts);
        for (ObjectStore store : List.of(
                open("s3.vend=false", ROLE),
                Storage.open(awsWithNoRole, null, Map.of()),
                Storage.open(
                        List.of("s3.credentials=anonymous", "s3.endpoint=" + server.endpoint()), null, Map.of()))) {
            opened.add(store);
            assertThat(store.lease(List.of(ORDERS, Location.of(folder)), true)).isEmpty();
        }
        assertThat(open("gcs.credentials=anonymous", "gcs.endpoint=" + server.endpoint())
                        .lease(List.of(Location.parse("gs://lake/orders")), true))
                .isEmpty();
        assertThat(server.requests()).isEmpty();
    }

    @Test
    void aServerWithNoTokenServiceIsAskedOnceInAWhile() throws IOException {
        for (Action answer : List.of(reply(405, ""), reply(500, "no"), reply(200, "<html/>"), reply(200, "hello"))) {
            server.requests().clear();
            server.next(answer);
            ObjectStore store = onClock();
            assertThat(store.lease(List.of(ORDERS), false)).isEmpty();
            assertThat(store.lease(List.of(ORDERS.resolve("other")), true)).isEmpty();
            assertThat(server.requests()).hasSize(1);
            now = now.plus(Lender.PAUSE);
            assertThat(store.lease(List.of(ORDERS), false)).hasSize(1);
        }
        try (ObjectStore store = Storage.open(S3Server.shared().settings(), null, Map.of())) {
            assertThat(store.lease(List.of(S3Server.shared().newBucket()), false))
                    .isEmpty();
        }
    }

    @Test
    void aTokenServiceThatIsNamedOrHasWorkedFailsLoudly() {
        ObjectStore proven = open();
        secret(proven, false);
        server.always(refusal(403, "AccessDenied", "Not with " + SECRET + " or our-external-id"));

        assertFails(ErrorCode.INVALID_CREDENTIALS, () -> secret(proven, true));
        ObjectStore store = open(ROLE, "s3.external-id=our-external-id");
        for (Runnable call : List.<Runnable>of(() -> secret(store, false), () -> store.stat(ORDERS))) {
            assertThat(everythingIn(assertFails(ErrorCode.INVALID_CREDENTIALS, call)))
                    .contains("AccessDenied", "s3.role-arn")
                    .doesNotContain(SECRET, "our-external-id");
        }
        server.always(reply(404, ""));
        assertFails(ErrorCode.INVALID_CREDENTIALS, () -> store.stat(ORDERS));
        server.always(refusal(400, "Throttling", "Slow down"));
        assertFails(ErrorCode.STORAGE_FAILED, () -> secret(store, false));
        server.next(reply(503, ""), session("after-a-retry"));
        assertThat(secret(store, false)).isEqualTo("after-a-retry");
    }

    @Test
    void firthWorksUnderTheRoleAndRenewsIt() {
        ObjectStore store = onClock(ROLE, "s3.external-id=outer");
        assertThat(signer(store)).isEqualTo("id-of-secret-1");
        assertThat(form(0)).contains("RoleArn=arn:aws:iam::123456789012:role/lake", "ExternalId=outer");
        assertThat(signer(store)).isEqualTo("id-of-secret-1");

        now = now.plusSeconds(1800);
        server.next(reply(503, ""));
        assertThat(signer(store)).as("while the service is down").isEqualTo("id-of-secret-1");
        now = now.plusSeconds(60);
        assertThat(signer(store)).isEqualTo("id-of-secret-2");

        secret(store, false);
        assertThat(lastSigner()).as("a lease chains no roles").isEqualTo("id");
    }

    @Test
    void foldersShareALeaseAcrossBucketsAndMountsIfOneIdentityServesThem() {
        ObjectStore base = open();
        Location mirrors = Location.parse("s3://mirrors/all");
        Location foreign = Location.parse("s3://foreign/all");
        ObjectStore mounted = Storage.mount(Map.of(
                ORDERS,
                Storage.confine(base, ORDERS),
                mirrors,
                borrow(base, mirrors, "io.max-attempts=3"),
                foreign,
                borrow(base, foreign, ROLE),
                Location.of(folder),
                Storage.local()));

        assertThat(mounted.lease(List.of(Location.of(folder), foreign, ORDERS, mirrors.resolve("orders")), false))
                .map(Lease::prefixes)
                .containsExactly(
                        List.of("s3://lake/orders/", "s3://mirrors/all/orders/"), List.of("s3://foreign/all/"));
        assertFails(ErrorCode.OUTSIDE_ROOT, () -> mounted.lease(List.of(ORDERS, ORDERS.parent()), false));
        assertFails(
                ErrorCode.OUTSIDE_ROOT,
                () -> Storage.confine(base, ORDERS).lease(List.of(Location.parse("s3://lake/orders2")), false));
    }

    @Test
    void aBorrowerAddsItsRoleToTheBasesKeysAndCannotSendThemElsewhere() {
        ObjectStore base = open(ROLE + "-of-base", "s3.external-id=of-base");
        ObjectStore volume = borrow(base, ORDERS, ROLE);
        assertThat(signer(volume)).isEqualTo("id-of-secret-1");
        assertThat(form(0)).contains("role/lake&").doesNotContain("of-base");
        assertFails(ErrorCode.OUTSIDE_ROOT, () -> volume.stat(ORDERS.parent().resolve("other")));

        assertThat(signer(base)).isEqualTo("id-of-secret-2");
        volume.close();
        borrow(base, ORDERS).close();
        assertThat(signer(base)).as("the same client").isEqualTo("id-of-secret-2");

        for (String pair : List.of("s3.endpoint=" + server.endpoint(), "s3.sts-endpoint=" + server.endpoint())) {
            assertFails(ErrorCode.INVALID_CREDENTIALS, () -> borrow(base, ORDERS, pair));
        }
        assertFails(ErrorCode.INVALID_CREDENTIALS, () -> borrow(base, ORDERS, "s3.credentials=anonymous"));
        assertFails(ErrorCode.USAGE, () -> borrow(base, Location.of(folder), ROLE));
        assertFails(
                ErrorCode.INVALID_CREDENTIALS,
                () -> borrow(Storage.local(), ORDERS).stat(ORDERS));
        borrow(Storage.local(), Location.of(folder)).put(Location.of(folder.resolve("file")), new byte[1]);
        assertThat(folder.resolve("file")).hasSize(1);
    }

    @Test
    void aSectionWithItsOwnServerTakesNoRoleOrTokenServiceFromAbove() throws IOException {
        Path file = folder.resolve("storage.conf");
        try (FaultProxy other = new FaultProxy()) {
            String top = ROLE + "\ns3.sts-endpoint=" + other.endpoint() + "\n[s3://lake]\n";
            Files.writeString(file, top + String.join("\n", settings()));
            opened.add(Storage.open(List.of(), file, Map.of()));
            assertThat(secret(opened.get(0), false)).isEqualTo("secret-1");
            assertThat(form(0)).doesNotContain("RoleArn");
            assertThat(other.requests()).isEmpty();

            Files.writeString(file, "[s3://lake]\ns3.sts-endpoint=" + other.endpoint());
            assertFails(ErrorCode.INVALID_CREDENTIALS, () -> Storage.open(List.of(), file, Map.of()));
        }
    }

    private Action session(String secret) {
        return reply(200, """
                <AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>id-of-%s</AccessKeyId>
                <SecretAccessKey>%s</SecretAccessKey><SessionToken>token</SessionToken><Expiration>%s</Expiration>
                </Credentials></AssumeRoleResult></AssumeRoleResponse>""".formatted(secret, secret, now.plusSeconds(3600)));
    }

    private static Action refusal(int status, String code, String message) {
        return reply(
                status,
                "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>"
                        .formatted(code, message));
    }

    private List<String> settings(String... more) {
        List<String> pairs = new ArrayList<>(List.of(
                "s3.endpoint=" + server.endpoint(),
                "s3.access-key-id=id",
                "s3.secret-access-key=" + SECRET,
                "io.retry-delay-ms=0"));
        pairs.addAll(List.of(more));
        return pairs;
    }

    private ObjectStore open(String... more) {
        return keep(Storage.open(settings(more), null, Map.of()));
    }

    private ObjectStore onClock(String... more) {
        BucketSettings settings = Settings.parse(settings(more), null, Map.of()).forBucket(ORDERS.parent());
        return keep(new RemoteStore(S3Clients.connect(settings, clock), settings));
    }

    private ObjectStore borrow(ObjectStore base, Location root, String... pairs) {
        Map<String, Secret> settings = new HashMap<>();
        for (String pair : pairs) {
            settings.put(pair.substring(0, pair.indexOf('=')), new Secret(SettingsLayer.valueOf(pair)));
        }
        return keep(Storage.borrow(base, root, settings, "the volume"));
    }

    private ObjectStore keep(ObjectStore store) {
        opened.add(store);
        return store;
    }

    private static String secret(ObjectStore store, boolean write) {
        return store.lease(List.of(ORDERS), write)
                .get(0)
                .config()
                .get("s3.secret-access-key")
                .reveal();
    }

    /** Whose key signs a request of the store's own. */
    private String signer(ObjectStore store) {
        store.delete(ORDERS.resolve("file"));
        return lastSigner();
    }

    private String lastSigner() {
        return server.requests()
                .get(server.requests().size() - 1)
                .headers()
                .get("authorization")
                .replaceFirst(".*Credential=([^/]+)/.*", "$1");
    }

    private String form(int request) {
        return URLDecoder.decode(new String(server.requests().get(request).body(), UTF_8), UTF_8);
    }
}
