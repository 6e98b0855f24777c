package dev.firth.storage;

/** How many cores one piece of work may keep busy. */
public final class Cores {
    private static volatile boolean shared;

    private Cores() {}

    public static int count() {
        return shared ? 1 : Runtime.getRuntime().availableProcessors();
    }

    /** From now on one, because a scheduler gives this process a task for each core. */
    public static void share() {
        shared = true;
    }
}
