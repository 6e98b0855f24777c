package dev.firth.catalog.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Store;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** Tells who a token or a password belongs to. The store keeps only their hashes. */
public final class Accounts {
    public static final String HASH = "hash";
    public static final String EXPIRES = "expires";
    public static final String DISABLED = "disabled";

    private static final String TOKEN = "firth_pat_";
    private static final Pattern TOKEN_FORM = Pattern.compile(TOKEN + "([0-9a-f-]{36})_[0-9a-f]{64}");
    private static final int MOST_WAITING = 32;
    private static final int ROUNDS = 210_000;
    /** So that guesses cannot take every core or thread from those who are signed in. */
    private static final Semaphore HASHING = new Semaphore(1, true);

    private final Store store;

    /**
     * A principal that has proven itself.
     *
     * @param credential the id of the token or password that it used
     * @param stamp a secret that changes when that does
     */
    public record Login(Principal principal, String credential, Secret stamp) {}

    public Accounts(Store store) {
        this.store = store;
    }

    /** Null unless it is a user's token that is still valid. */
    public @Nullable Login withToken(String token) {
        Matcher form = TOKEN_FORM.matcher(token);
        Login login = form.matches() ? resume(form.group(1)) : null;
        return login != null && same(login.stamp.reveal(), hashOfToken(token)) ? login : null;
    }

    /** The secret is the user's password, or one of its tokens. */
    public @Nullable Login withSecret(String user, String secret) {
        Entry entry = store.find(entries -> entries.findTop(Entry.Kind.USER, user));
        if (isToken(secret)) {
            Login login = withToken(secret);
            return login != null && entry != null && login.principal.id().equals(entry.id()) ? login : null;
        }
        if (HASHING.getQueueLength() >= MOST_WAITING) {
            throw new FirthException(
                    ErrorCode.BUSY, "Too many are signing in with passwords", "Try again, or use a token");
        }
        Login login = entry == null ? null : resume(entry.id());
        // An unknown user takes as long as a wrong password.
        String[] stored = (login == null ? ROUNDS + ":00:" : login.stamp.reveal()).split(":", -1);
        HASHING.acquireUninterruptibly();
        try {
            String given = hashOfPassword(secret, Integer.parseInt(stored[0]), stored[1]);
            return login != null && same(login.stamp.reveal(), given) ? login : null;
        } finally {
            HASHING.release();
        }
    }

    /** Null once the credential is gone or has expired, or its user is disabled. It proves nothing by itself. */
    public @Nullable Login resume(String credential) {
        return store.find(entries -> {
            Entry entry = entries.withId(credential);
            Entry user = entry != null && entry.kind() == Entry.Kind.TOKEN ? entries.withId(entry.parent()) : entry;
            if (entry == null
                    || user == null
                    || user.kind() != Entry.Kind.USER
                    || user.is(DISABLED)
                    || entry.optional(HASH) == null
                    || (entry.optional(EXPIRES) != null
                            && Instant.parse(entry.required(EXPIRES)).isBefore(Instant.now()))) {
                return null;
            }
            return new Login(Grants.of(entries).principal(user), credential, new Secret(entry.required(HASH)));
        });
    }

    /** Whether a secret is taken for a user's token, not for a password. */
    public static boolean isToken(String secret) {
        return secret.startsWith(TOKEN);
    }

    /** The names of the roles that it holds, at any remove, in order. */
    public List<String> rolesOf(Principal principal) {
        return store.read(entries -> entries.all(Entry.Kind.ROLE)).stream()
                .filter(role -> principal.holders().contains(role.id()))
                .map(Entry::name)
                .toList();
    }

    /** Ends a session, and remembers that until it would have ended anyway. */
    public void signOut(String session, Instant end) {
        store.write(entries -> {
            entries.jdbc()
                    .change(
                            "DELETE FROM firth_sign_outs WHERE ends < ?",
                            Instant.now().getEpochSecond());
            return entries.jdbc()
                    .change(
                            "INSERT INTO firth_sign_outs VALUES (?, ?) ON CONFLICT DO NOTHING",
                            session,
                            end.getEpochSecond());
        });
    }

    public boolean isSignedOut(String session) {
        return !store.read(entries -> entries.jdbc()
                        .select(row -> row.getLong(1), "SELECT ends FROM firth_sign_outs WHERE id = ?", session))
                .isEmpty();
    }

    /** Adds the administrator and the roles that every store has, whose ids are their names. */
    public static void found(Entries entries) throws SQLException {
        String admin = Principal.ADMIN.id();
        for (String name : List.of(admin, Principal.ADMINISTRATORS, Principal.MONITORS, Principal.EVERYONE)) {
            Entry.Kind kind = name.equals(admin) ? Entry.Kind.USER : Entry.Kind.ROLE;
            entries.insert(new Entry(name, Entry.ROOT, kind, name, 1, Map.of()));
        }
        Grants.of(entries).add(new Grants.Grant(Principal.ADMINISTRATORS, admin, Privilege.USAGE));
    }

    public static boolean isBuiltIn(Entry entry) {
        return Principal.ADMIN.holders().contains(entry.id()) || entry.id().equals(Principal.MONITORS);
    }

    public static String newToken(Entry entry) {
        return TOKEN + entry.id() + "_" + HexFormat.of().formatHex(Vault.random(32));
    }

    public static String hashOfToken(String token) {
        return Vault.digest(token);
    }

    public static String hashOfPassword(String password) {
        return hashOfPassword(password, ROUNDS, HexFormat.of().formatHex(Vault.random(16)));
    }

    private static String hashOfPassword(String password, int rounds, String salt) {
        try {
            byte[] hash = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                    .generateSecret(new PBEKeySpec(
                            password.toCharArray(), HexFormat.of().parseHex(salt), rounds, 256))
                    .getEncoded();
            return rounds + ":" + salt + ":" + HexFormat.of().formatHex(hash);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static boolean same(String one, String other) {
        return MessageDigest.isEqual(one.getBytes(UTF_8), other.getBytes(UTF_8));
    }
}
