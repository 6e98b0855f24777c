package dev.firth.bridge;

/** Thrown where a sync for today's engines finds a tree, before anything is written. */
final class TreeFound extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final transient Published mirror;

    TreeFound(Published mirror) {
        super(null, null, false, false);
        this.mirror = mirror;
    }
}
