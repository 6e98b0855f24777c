package dev.firth.cli;

/** A command whose flags have been filled in. It fails by throwing. */
interface Subcommand {
    /** Returns the exit code. */
    int run(Session session);

    /** Whether a cluster has a share in what the flags ask for. */
    default boolean suitsCluster() {
        return false;
    }
}
