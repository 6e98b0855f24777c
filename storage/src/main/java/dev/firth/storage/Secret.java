package dev.firth.storage;

/** A key, token or password. It prints as stars, so that a record or a message that holds one gives nothing away. */
public final class Secret {
    static final String STARS = "****";

    private final String text;

    public Secret(String text) {
        this.text = text;
    }

    /** The text itself, for the one call that signs or sends it. */
    public String reveal() {
        return text;
    }

    @Override
    public String toString() {
        return STARS;
    }
}
