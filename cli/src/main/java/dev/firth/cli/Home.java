package dev.firth.cli;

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

    static Home of(CommonFlags flags, Session session) {
        Path named = flags.home(session);
        String user = session.environment().getOrDefault("HOME", System.getProperty("user.home"));
        return new Home((named == null ? Path.of(user, ".firth") : named).toAbsolutePath());
    }

    Path connections() {
        return folder.resolve("connections.yaml");
    }

    Path warehouse() {
        return folder.resolve("warehouse");
    }

    Path tokenFile() {
        return folder.resolve("token");
    }

    /** Makes the folder if need be. */
    Path store() {
        try {
            return Files.createDirectories(folder).resolve("catalog.db");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The administrator's token from its file, which the first call makes, readable by its owner alone. */
    Secret token() {
        try {
            if (!Files.exists(tokenFile())) {
                byte[] random = new byte[32];
                new SecureRandom().nextBytes(random);
                Path draft = Files.createTempFile(Files.createDirectories(folder), "token", null);
                try {
                    // A link fails if the name is taken, so servers that start together agree on one token.
                    Files.createLink(
                            tokenFile(), Files.writeString(draft, HexFormat.of().formatHex(random) + "\n"));
                } catch (FileAlreadyExistsException e) {
                    // Another server's token is as good.
                } finally {
                    Files.delete(draft);
                }
            }
            return new Secret(Files.readString(tokenFile()).strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
