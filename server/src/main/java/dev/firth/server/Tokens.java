package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.storage.Secret;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Who may call: whoever has the administrator's token, or an access token that was given for it. An access token is its
 * expiry, signed with the administrator's, so every server that has the one accepts the other and none stores anything.
 */
final class Tokens {
    static final String CLIENT = "admin";

    private static final Duration LIFETIME = Duration.ofHours(1);
    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
    private static final Pattern ACCESS_TOKEN = Pattern.compile("firth-(\\d{1,12})-[\\w-]+");

    private final Secret administrator;
    private final Clock clock;

    Tokens(Secret administrator, Clock clock) {
        this.administrator = administrator;
        this.clock = clock;
    }

    /** Refuses a call that has no valid bearer token. */
    void authenticate(Call call) {
        String token = credentials(call, "Bearer");
        if (token == null || !accepts(token)) {
            throw new Refusal(
                    401,
                    "NotAuthorizedException",
                    token == null
                            ? "Send a token, as in Authorization: Bearer TOKEN"
                            : "The token is wrong, or has expired");
        }
    }

    /** OAuth2's token endpoint, whose errors have a shape of their own. */
    Reply grant(Call call) {
        Map<String, String> form = call.form();
        String type = form.getOrDefault("grant_type", "");
        if (!type.equals("client_credentials") && !type.equals(EXCHANGE)) {
            return error(400, "unsupported_grant_type", "Use client_credentials or a token exchange");
        } else if (!isClient(call, form)
                && !(type.equals(EXCHANGE) && accepts(form.getOrDefault("subject_token", "")))) {
            return error(
                    401, "invalid_client", "The client is " + CLIENT + ", and its secret the administrator's token");
        }
        return Reply.ok(Json.object(
                        "access_token",
                        accessToken(clock.instant().plus(LIFETIME).getEpochSecond()),
                        "token_type",
                        "bearer",
                        "issued_token_type",
                        "urn:ietf:params:oauth:token-type:access_token",
                        "expires_in",
                        LIFETIME.toSeconds()))
                .with("Cache-Control", "no-store");
    }

    private boolean accepts(String token) {
        Matcher access = ACCESS_TOKEN.matcher(token);
        long expiry = access.matches() ? Long.parseLong(access.group(1)) : 0;
        return same(token, administrator.reveal())
                || (expiry > clock.instant().getEpochSecond() && same(token, accessToken(expiry)));
    }

    private boolean isClient(Call call, Map<String, String> form) {
        String basic = credentials(call, "Basic");
        String given = form.getOrDefault("client_id", CLIENT) + ":" + form.getOrDefault("client_secret", "");
        try {
            given = basic == null ? given : new String(Base64.getDecoder().decode(basic), UTF_8);
        } catch (IllegalArgumentException e) {
            return false;
        }
        return same(given, CLIENT + ":" + administrator.reveal());
    }

    private String accessToken(long expiry) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(administrator.reveal().getBytes(UTF_8), mac.getAlgorithm()));
            byte[] signature = mac.doFinal((CLIENT + " " + expiry).getBytes(UTF_8));
            return "firth-" + expiry + "-"
                    + Base64.getUrlEncoder().withoutPadding().encodeToString(signature);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable String credentials(Call call, String scheme) {
        String header = call.header("Authorization");
        return header != null && header.regionMatches(true, 0, scheme + " ", 0, scheme.length() + 1)
                ? header.substring(scheme.length()).strip()
                : null;
    }

    /** In a time that depends only on what the caller sent. */
    private static boolean same(String given, String expected) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
    }

    private static Reply error(int status, String code, String description) {
        return Reply.of(status, Json.object("error", code, "error_description", description));
    }
}
