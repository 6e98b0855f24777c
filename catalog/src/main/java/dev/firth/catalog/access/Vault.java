package dev.firth.catalog.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.sql.Value;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Supplier;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Secrets as the store keeps them: a reference to a variable or a file, or the value sealed with AES-GCM. The key is
 * never in the store.
 */
public final class Vault {
    private static final String VARIABLE = "env:";
    private static final String FILE = "file:";
    private static final String SEALED = "aes-gcm:";
    private static final int NONCE = 12;
    private static final int LARGEST_FILE = 1 << 20;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Supplier<Secret> key;
    private final Map<String, String> environment;

    /** The key is asked for only where a value is sealed or opened. */
    public Vault(Supplier<Secret> key, Map<String, String> environment) {
        this.key = key;
        this.environment = environment;
    }

    public static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** SHA-256, in hexadecimal. */
    public static String digest(String text) {
        return digest(text.getBytes(UTF_8));
    }

    public static String digest(byte[] bytes) {
        return HexFormat.of().formatHex(sha256(bytes));
    }

    private static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean isReference(String stored) {
        return !stored.startsWith(SEALED);
    }

    /** What may be shown of a stored secret. */
    public static String shown(String stored) {
        if (stored.startsWith(VARIABLE)) {
            return "ENV('" + stored.substring(VARIABLE.length()) + "')";
        }
        return stored.startsWith(FILE) ? "FILE('" + stored.substring(FILE.length()) + "')" : "****";
    }

    /** The form in which to store a statement's value. */
    public String keep(Value value) {
        if (value instanceof Value.Reference reference) {
            boolean variable = reference.at().is("ENV");
            String stored = reference(variable, reference.target());
            if (stored == null) {
                throw value.at()
                        .error(
                                variable ? "this is no name of a variable" : "the path is not absolute",
                                "Write ENV('NAME') or FILE('/path')");
            }
            return stored;
        } else if (value.at().kind() != Token.Kind.STRING) {
            throw value.at().error("expected a secret", "Give a string in single quotes, ENV('NAME') or FILE('/path')");
        }
        return seal(value.at().text());
    }

    /** The stored form of a reference to a variable or else a file. Null if the target is no name or absolute path. */
    public static @Nullable String reference(boolean variable, String target) {
        return target.matches(variable ? "[A-Za-z_]\\w*" : "/[^\\x00]+") ? (variable ? VARIABLE : FILE) + target : null;
    }

    public String seal(String text) {
        byte[] nonce = random(NONCE);
        try {
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(text.getBytes(UTF_8));
            return SEALED
                    + HexFormat.of().formatHex(nonce)
                    + Base64.getEncoder().encodeToString(sealed);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** {@code owner} starts the message where it cannot be had. */
    public Secret reveal(String stored, String owner) {
        if (stored.startsWith(SEALED)) {
            return unseal(stored.substring(SEALED.length()), owner);
        }
        String text = stored.startsWith(VARIABLE)
                ? environment.getOrDefault(stored.substring(VARIABLE.length()), "")
                : read(Path.of(stored.substring(FILE.length())));
        if (text.isEmpty()) {
            throw new FirthException(
                    ErrorCode.INVALID_CREDENTIALS,
                    owner + " refers to " + shown(stored) + ", which is missing, empty or too large",
                    "Provide it to each process that uses the store");
        }
        return new Secret(text);
    }

    public Map<String, String> environment() {
        return environment;
    }

    private Secret unseal(String text, String owner) {
        try {
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, HexFormat.of().parseHex(text, 0, 2 * NONCE));
            return new Secret(new String(cipher.doFinal(Base64.getDecoder().decode(text.substring(2 * NONCE))), UTF_8));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new FirthException(
                    ErrorCode.INVALID_CREDENTIALS,
                    owner + " has a secret that was encrypted with another key",
                    "Give each process the same FIRTH_SECRET_KEY, or set the secret again");
        }
    }

    private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(sha256(key.get().reveal().getBytes(UTF_8)), "AES"),
                new GCMParameterSpec(128, nonce));
        return cipher;
    }

    private static String read(Path file) {
        try {
            return Files.isRegularFile(file) && Files.size(file) <= LARGEST_FILE
                    ? Files.readString(file).replaceFirst("^\uFEFF", "").replaceFirst("[\r\n]+$", "")
                    : "";
        } catch (IOException unreadable) {
            return "";
        }
    }
}
