package dev.firth.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.access.Accounts;
import dev.firth.catalog.access.Principal;
import dev.firth.formats.Json;
import dev.firth.storage.Secret;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Who may call: whoever has the administrator's token, a user's token, or an access token that was given for a token or a
 * password. An access token is signed with the administrator's, so every server that has the one accepts the other, and
 * none stores anything. It ends when the credential that it was given for does. A session's token is an access token with
 * an id, by which the store knows that it was signed out.
 */
public final class Tokens {
    public static final Duration SESSION = Duration.ofHours(12);

    private static final Duration LIFETIME = Duration.ofHours(1);
    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
    private static final Pattern ACCESS_TOKEN =
            Pattern.compile("firth-(\\d{1,12})\\.([0-9a-f-]{0,36})\\.([0-9a-f-]{36}\\.)?[\\w-]+");

    private final Accounts.Login administrator;
    private final Accounts accounts;
    private final Clock clock;
    private final Guesses guesses;

    public Tokens(Secret administrator, Accounts accounts, Clock clock) {
        this.administrator = new Accounts.Login(Principal.ADMIN, "", administrator);
        this.accounts = accounts;
        this.clock = clock;
        this.guesses = new Guesses(clock);
    }

    /** Refuses a call that has no valid bearer token. */
    public Principal authenticate(Call call) {
        String token = credentials(call, "Bearer");
        Accounts.Login login = token == null ? null : bearer(token);
        if (login == null) {
            throw new Refusal(
                    401,
                    "NotAuthorizedException",
                    token == null
                            ? "Send a token, as in Authorization: Bearer TOKEN"
                            : "The token is wrong, or has expired");
        }
        return login.principal();
    }

    /** Signs the call in, and gives a token that lasts for {@link #SESSION}. */
    public String openSession(Call call, String user, String secret) {
        Accounts.Login login = withSecret(call, user, secret);
        if (login == null) {
            throw new Refusal(401, "NotAuthorizedException", "The user or the secret is wrong");
        }
        call.signIn(login.principal());
        return accessToken(login, clock.instant().plus(SESSION).getEpochSecond(), UUID.randomUUID() + ".");
    }

    /** False if the call, which is signed in, has a token of another kind. */
    public boolean closeSession(Call call) {
        String session = sessionOf(Objects.requireNonNullElse(credentials(call, "Bearer"), ""));
        if (!session.isEmpty()) {
            accounts.signOut(session, clock.instant().plus(SESSION));
        }
        return !session.isEmpty();
    }

    /** OAuth2's token endpoint, whose errors have a shape of their own. */
    public Reply grant(Call call) {
        Map<String, String> form = call.form();
        String type = form.getOrDefault("grant_type", "");
        if (!type.equals("client_credentials") && !type.equals(EXCHANGE)) {
            return error(400, "unsupported_grant_type", "Use client_credentials or a token exchange");
        }
        Accounts.Login login = type.equals(EXCHANGE) ? renewable(form.getOrDefault("subject_token", "")) : null;
        login = login == null ? client(call, form) : login;
        if (login == null) {
            return error(401, "invalid_client", "The client is a user's name, and its secret a password or a token");
        }
        call.signIn(login.principal());
        return Reply.ok(Json.object(
                        "access_token",
                        accessToken(login, clock.instant().plus(LIFETIME).getEpochSecond(), ""),
                        "token_type",
                        "bearer",
                        "issued_token_type",
                        "urn:ietf:params:oauth:token-type:access_token",
                        "expires_in",
                        LIFETIME.toSeconds()))
                .with("Cache-Control", "no-store");
    }

    private Accounts.@Nullable Login bearer(String token) {
        if (same(token, administrator.stamp().reveal())) {
            return administrator;
        }
        Matcher access = ACCESS_TOKEN.matcher(token);
        if (!access.matches()) {
            return accounts.withToken(token);
        }
        long expiry = Long.parseLong(access.group(1));
        Accounts.Login login = access.group(2).isEmpty() ? administrator : accounts.resume(access.group(2));
        String session = sessionOf(token);
        return login != null
                        && expiry > clock.instant().getEpochSecond()
                        && same(token, accessToken(login, expiry, session))
                        && (session.isEmpty() || !accounts.isSignedOut(session))
                ? login
                : null;
    }

    /** A session gives no further token, which would outlive signing out. */
    private Accounts.@Nullable Login renewable(String token) {
        return sessionOf(token).isEmpty() ? bearer(token) : null;
    }

    /** Empty for a token of any other kind. */
    private static String sessionOf(String token) {
        Matcher access = ACCESS_TOKEN.matcher(token);
        return access.matches() ? Objects.requireNonNullElse(access.group(3), "") : "";
    }

    /** With no name, the secret must be a token. */
    private Accounts.@Nullable Login client(Call call, Map<String, String> form) {
        String basic = credentials(call, "Basic");
        String[] given = {form.getOrDefault("client_id", ""), form.getOrDefault("client_secret", "")};
        try {
            given = basic == null ? given : new String(Base64.getDecoder().decode(basic), UTF_8).split(":", 2);
        } catch (IllegalArgumentException e) {
            return null;
        }
        if (given.length < 2 || given[1].isEmpty()) {
            return null;
        } else if (given[0].isEmpty()) {
            return renewable(given[1]);
        }
        return withSecret(call, given[0], given[1]);
    }

    private Accounts.@Nullable Login withSecret(Call call, String user, String secret) {
        // A user's token is past guessing, so nobody's guesses lock it out.
        if (!Accounts.isToken(secret)) {
            guesses.admit(call.source(), user);
        }
        Accounts.Login login = user.equals(Principal.ADMIN.name())
                        && same(secret, administrator.stamp().reveal())
                ? administrator
                : accounts.withSecret(user, secret);
        if (login == null) {
            guesses.noteWrong(call.source(), user);
        }
        return login;
    }

    private String accessToken(Accounts.Login login, long expiry, String session) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(administrator.stamp().reveal().getBytes(UTF_8), mac.getAlgorithm()));
            String claim = "firth-" + expiry + "." + login.credential() + "." + session;
            byte[] signature = mac.doFinal((claim + login.stamp().reveal()).getBytes(UTF_8));
            return claim + Base64.getUrlEncoder().withoutPadding().encodeToString(signature);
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
