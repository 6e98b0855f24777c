package dev.firth.links;

import static dev.firth.links.RemoteContract.assertFails;
import static dev.firth.links.servers.CatalogProxy.reply;
import static dev.firth.links.servers.CatalogProxy.when;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import dev.firth.links.servers.CatalogProxy;
import dev.firth.links.servers.CatalogProxy.Answer;
import dev.firth.links.servers.CatalogProxy.Call;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.RESTUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;

/** Logins, and what a REST catalog may and may not make Firth do. */
class RestTrustTest extends ProxiedRest {
    private static final String SECRET = "s3cr3t/+=";

    private static boolean logsIn(Call call) {
        return call.target().endsWith("/tokens");
    }

    @Test
    void sendsABearerTokenAndKeepsItOutOfErrors() {
        Remote remote = open("token", SECRET, "header.X-Key", "k3y");
        assertThat(proxy.takeCalls()).isEmpty();
        remote.tables(space);
        assertThat(proxy.takeCalls())
                .hasSize(2)
                .allSatisfy(call -> assertThat(call.headers())
                        .containsEntry("authorization", "Bearer " + SECRET)
                        .containsEntry("x-key", "k3y"));

        proxy.set(reply(401, "{\"error\":{\"message\":\"" + SECRET + " and k3y are wrong\"}}"));
        assertThat(assertFails(ErrorCode.ACCESS_DENIED, () -> remote.tables(space)))
                .hasMessageContaining("**** and **** are wrong")
                .hasNoCause();
    }

    @Test
    void logsInWithOAuth2AndAgainWhenTheTokenIsRevokedOrOld() {
        Remote remote = open("client-id", "me", "client-secret", SECRET, "scope", "a b");
        remote.tables(space);
        remote.tables(space);
        List<Call> calls = proxy.takeCalls();
        assertThat(calls)
                .filteredOn(RestTrustTest::logsIn)
                .singleElement()
                .satisfies(call -> assertThat(RESTUtil.decodeFormData(call.body()))
                        .containsEntry("grant_type", "client_credentials")
                        .containsEntry("client_secret", SECRET)
                        .containsEntry("scope", "a b"));
        assertThat(calls.get(1).headers()).containsEntry("authorization", "Bearer client-credentials-token:sub=me");

        proxy.set(CatalogProxy.times(1, reply(401, "")));
        assertThat(remote.tables(space)).hasSize(1);
        assertThat(proxy.takeCalls()).filteredOn(RestTrustTest::logsIn).hasSize(1);

        try (CatalogProxy tokens = new CatalogProxy(server.uri())) {
            tokens.set(reply(200, "{\"access_token\":\"brief\",\"expires_in\":0}"));
            Remote brief = open("client-secret", SECRET, "token-uri", tokens.uri() + "/login");
            brief.tables(space);
            assertThat(tokens.takeCalls()).hasSize(2);
            tokens.set(reply(400, "{\"error\":\"invalid_client\",\"error_description\":\"not " + SECRET + "\"}"));
            assertThat(assertFails(ErrorCode.ACCESS_DENIED, () -> brief.dropNamespace(space)))
                    .hasMessageContaining("not ****");
        }
    }

    @Test
    void signsAsTheSdksOtherSignerDoes() {
        open(
                        "access-key-id",
                        "AKID",
                        "secret-access-key",
                        SECRET,
                        "region",
                        "eu-west-1",
                        "service",
                        "glue",
                        "warehouse",
                        "a b:1/c")
                .namespaces(Namespace.of(space.level(0)));

        assertThat(proxy.takeCalls()).hasSize(2).allSatisfy(call -> {
            String sent = call.headers().get("authorization");
            SdkHttpRequest.Builder request =
                    SdkHttpRequest.builder().method(SdkHttpMethod.GET).uri(URI.create(proxy.uri() + call.target()));
            for (String name : sent.replaceAll(".*SignedHeaders=|,.*", "").split(";")) {
                request.putHeader(name, call.headers().get(name));
            }
            Instant time = Instant.from(DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssX")
                    .parse(call.headers().get("x-amz-date")));
            SdkHttpRequest expected = AwsV4HttpSigner.create()
                    .sign(signing -> signing.identity(AwsBasicCredentials.create("AKID", SECRET))
                            .request(request.build())
                            .putProperty(AwsV4HttpSigner.REGION_NAME, "eu-west-1")
                            .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "glue")
                            .putProperty(HttpSigner.SIGNING_CLOCK, Clock.fixed(time, ZoneOffset.UTC)))
                    .request();
            assertThat(expected.firstMatchingHeader("Authorization")).contains(sent);
        });
    }

    @Test
    void takesOnlyThePrefixFromTheConfigurationAndFollowsNoRedirect() {
        try (CatalogProxy elsewhere = new CatalogProxy(server.uri())) {
            String config = Json.write(Map.of(
                    "overrides",
                    Map.of(
                            "uri", elsewhere.uri(),
                            "oauth2-server-uri", elsewhere.uri(),
                            "rest.auth.type", "no.such.Class",
                            "io-impl", "no.such.Class",
                            "prefix", "ws/main")));
            proxy.set((call, upstream) -> call.target().endsWith("/config")
                    ? new Answer(200, Map.of(), config)
                    : upstream.send(new Call(
                            call.method(), call.target().replace("/ws/main", ""), call.headers(), call.body())));
            Remote remote = open("client-secret", SECRET, "client-id", "me");
            assertThat(remote.load(orders, null)).isNotNull();
            assertThat(proxy.takeCalls()).last().matches(call -> call.target().startsWith("/v1/ws/main/namespaces/"));

            proxy.set((call, upstream) -> new Answer(307, Map.of("location", elsewhere.uri() + call.target()), ""));
            assertFails(ErrorCode.CATALOG_FAILED, () -> remote.load(orders, null));
            assertFails(
                    ErrorCode.ACCESS_DENIED, () -> open("client-secret", SECRET).load(orders, null));
            assertThat(elsewhere.takeCalls()).isEmpty();
        }
        proxy.set(reply(200, "{\"overrides\":{\"prefix\":\"../../admin\"}}"));
        assertFails(ErrorCode.CATALOG_FAILED, () -> open().load(orders, null));
    }

    @Test
    void translatesVendedCredentialsAndNothingElse() {
        proxy.set(when(call -> call.target().endsWith("/orders"), reply(200, """
                {"metadata-location": "s3://b/t/m.json", "metadata": {"location": "s3://b/t"},
                 "config": {"client.region": "eu-west-1", "s3.credentials": "chain", "s3.role-arn": "arn:aws:x"},
                 "storage-credentials": [
                  {"prefix": "s3", "config": {"s3.access-key-id": "i", "s3.secret-access-key": "k",
                    "s3.session-token": "t", "s3.session-token-expires-at-ms": "5000"}},
                  {"prefix": "s3://keyless/", "config": {"s3.endpoint": "http://127.0.0.1:1"}},
                  {"prefix": "gs://g/t", "config": {"gcs.oauth2.token": "o", "gcs.service-account-file": "key.json"}},
                  {"prefix": "abfss://c@acct.dfs.core.windows.net/t",
                   "config": {"adls.sas-token.acct.dfs.core.windows.net": "sig=1", "adls.sas-token.other": "sig=2"}},
                  {"prefix": "file:///tmp", "config": {"s3.access-key-id": "i", "s3.secret-access-key": "k"}}]}
                """)));
        assertThat(((RemoteTable.Iceberg) open().load(orders, null)).credentials())
                .isEmpty();

        List<RemoteTable.Vended> vended =
                ((RemoteTable.Iceberg) open("vended-credentials", "true").load(orders, null)).credentials();

        assertThat(proxy.takeCalls()).last().matches(call -> call.headers().containsKey("x-iceberg-access-delegation"));
        assertThat(vended)
                .extracting(one -> one.settings().keySet().toString())
                .containsExactly(
                        "[s3.access-key-id, s3.region, s3.secret-access-key, s3.session-token]",
                        "[gcs.oauth2.token]",
                        "[adls.sas-token]");
        assertThat(vended.get(0).prefix()).hasToString("s3://b/t");
        assertThat(vended.get(0).expires()).isEqualTo(Instant.ofEpochSecond(5));
        assertThat(vended.get(2).settings().get("adls.sas-token").reveal()).isEqualTo("sig=1");
        vended.forEach(one ->
                Storage.openRoot(one.prefix(), one.settings(), "it", Map.of()).close());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            uri=http://h                                               | is no catalog
            type=rest                                                  | lacks the setting uri
            type=rest uri=http://me:hush@h                             | setting uri that is not valid
            type=rest uri=http://h io-impl=hush                        | unknown setting io-impl
            type=rest uri=http://h header.Host=hush                    | unknown setting header.Host
            type=rest uri=http://h token=hush client-secret=hush       | both token and client-secret
            type=rest uri=http://h client-id=hush                      | lacks the setting client-secret
            type=rest uri=http://h region=r role-arn=arn:aws:hush      | names no AWS identity
            type=rest uri=http://h timeout=hush                        | setting timeout that is not valid
            type=glue region=r                                         | names no AWS identity
            type=glue region=r access-key-id=hush                      | lacks the setting secret-access-key
            type=hive uri=http://h                                     | setting uri that is not valid
            type=hive uri=thrift://h:99999                             | setting uri that is not valid
            type=hive uri=thrift://h:9083 token=hush                   | unknown setting token
            """)
    void refusesBadSettingsWithoutRepeatingThem(String pairs, String problem) {
        Map<String, Secret> settings = new TreeMap<>();
        Stream.of(pairs.split(" "))
                .map(pair -> pair.split("="))
                .forEach(pair -> settings.put(pair[0], new Secret(pair[1])));
        assertThat(assertFails(ErrorCode.INVALID_CONNECTION, () -> Remote.check(settings, "the integration i")))
                .hasMessageStartingWith("The integration i ")
                .hasMessageContaining(problem)
                .hasMessageNotContaining("hush");
    }
}
