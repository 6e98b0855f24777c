package dev.firth.testkit;

/** How many seeds a property test tries. */
public final class Seeds {
    private Seeds() {}

    /** {@code -Dseeds=N} if given, or else {@code thorough} in the {@code engines} profile, or else {@code quick}. */
    public static int count(int quick, int thorough) {
        return Integer.getInteger("seeds", Boolean.getBoolean("thorough") ? thorough : quick);
    }
}
