package dev.firth.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** A short name for a long text, which changes when the text does. State files hold these, so it must not change. */
public final class Fingerprint {
    private Fingerprint() {}

    public static String of(Object text) {
        return UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8)).toString();
    }
}
