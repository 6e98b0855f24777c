package dev.firth.cli;

import dev.firth.copy.pipeline.Secrets;
import dev.firth.rows.Connections;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The folder of Firth's own files. */
record Home(Path folder) {
    static final String TOKEN_VARIABLE = "FIRTH_TOKEN";

    private static final String STORE = "catalog.db";

    static Home of(CommonFlags flags, Session session) {
        Path named = flags.home(session);
        String user = session.environment().getOrDefault("HOME", System.getProperty("user.home"));
        return new Home((named == null ? Path.of(user, ".firth") : named).toAbsolutePath());
    }

    Path connections() {
        return folder.resolve(Connections.FILE);
    }

    Path secrets() {
        return folder.resolve(Secrets.FILE);
    }

    Path warehouse() {
        return folder.resolve("warehouse");
    }

    Path overlay() {
        return folder.resolve("overlay");
    }

    Path tokenFile() {
        return folder.resolve("token");
    }

    /** Makes the folder if need be. */
    Path store() {
        try {
            return Files.createDirectories(folder).resolve(STORE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean hasStore() {
        return Files.exists(folder.resolve(STORE));
    }

    /** The administrator's token. */
    Secret token() {
        return secret(tokenFile());
    }

    /** Refuses a token that no header could carry. */
    Secret checked(Secret token) {
        if (!token.reveal().matches("[!-~]+")) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "The token is empty, or is not plain ASCII",
                    "Correct " + TOKEN_VARIABLE + " or " + tokenFile());
        }
        return token;
    }

    /** What encrypts the secrets in the store. */
    Secret key() {
        return secret(folder.resolve("key"));
    }

    /** From its file, which the first call makes, readable by its owner alone. */
    private Secret secret(Path file) {
        try {
            if (!Files.exists(file)) {
                byte[] random = new byte[32];
                new SecureRandom().nextBytes(random);
                Path draft = Files.createTempFile(Files.createDirectories(folder), "token", null);
                try {
                    // A link fails if the name is taken, so processes that start together agree.
                    Files.createLink(
                            file, Files.writeString(draft, HexFormat.of().formatHex(random) + "\n"));
                } catch (FileAlreadyExistsException e) {
                    // Another process's is as good.
                } finally {
                    Files.delete(draft);
                }
            }
            return new Secret(Files.readString(file).strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
