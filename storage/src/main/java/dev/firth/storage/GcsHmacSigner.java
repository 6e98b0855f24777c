package dev.firth.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Clock;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Signs with {@code GOOG4-HMAC-SHA256}. GCS also takes AWS's signature, but that needs {@code x-amz} headers, which
 * cannot go with the header of a conditional put.
 */
record GcsHmacSigner(Credentials.KeyPair keys, Clock clock) implements UnaryOperator<SdkHttpRequest> {
    private static final String ALGORITHM = "GOOG4-HMAC-SHA256";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** The body is covered through its signed {@code Content-MD5}. */
    private static final String PAYLOAD = "UNSIGNED-PAYLOAD";

    @Override
    public SdkHttpRequest apply(SdkHttpRequest unsigned) {
        String time = TIME.format(clock.instant());
        SdkHttpRequest request = unsigned.toBuilder()
                .putHeader("x-goog-date", time)
                .putHeader("x-goog-content-sha256", PAYLOAD)
                .build();
        Map<String, String> headers = signedHeaders(request);
        String names = String.join(";", headers.keySet());
        StringBuilder lines = new StringBuilder();
        headers.forEach(
                (name, value) -> lines.append(name).append(':').append(value).append('\n'));
        String canonical = String.join(
                "\n", request.method().name(), request.encodedPath(), query(request), lines, names, PAYLOAD);

        List<String> scope = List.of(time.substring(0, 8), "auto", "storage", "goog4_request");
        byte[] key = ("GOOG4" + keys.secret().reveal()).getBytes(UTF_8);
        for (String step : scope) {
            key = Digests.hmacSha256(key, step);
        }
        HexFormat hex = HexFormat.of();
        String text =
                String.join("\n", ALGORITHM, time, String.join("/", scope), hex.formatHex(Digests.sha256(canonical)));
        String authorization = ALGORITHM + " Credential=" + keys.id() + '/' + String.join("/", scope)
                + ", SignedHeaders=" + names + ", Signature=" + hex.formatHex(Digests.hmacSha256(key, text));
        return request.toBuilder().putHeader("Authorization", authorization).build();
    }

    private static Map<String, String> signedHeaders(SdkHttpRequest request) {
        Map<String, String> headers = new TreeMap<>();
        boolean usualPort = SdkHttpUtils.isUsingStandardPort(request.protocol(), request.port());
        headers.put("host", usualPort ? request.host() : request.host() + ':' + request.port());
        request.forEachHeader((header, values) -> {
            String name = header.toLowerCase(Locale.ROOT);
            if (name.startsWith("x-goog-") || name.equals("content-md5") || name.equals("content-type")) {
                headers.put(name, String.join(",", values));
            }
        });
        return headers;
    }

    private static String query(SdkHttpRequest request) {
        StringJoiner query = new StringJoiner("&");
        new TreeMap<>(request.rawQueryParameters()).forEach((name, values) -> {
            String value = values.isEmpty() ? "" : Objects.requireNonNullElse(values.get(0), "");
            query.add(SdkHttpUtils.urlEncode(name) + '=' + SdkHttpUtils.urlEncode(value));
        });
        return query.toString();
    }
}
