package dev.firth.bench;

/** Who is timed. */
enum Tool {
    FIRTH("Firth"),
    UNIFORM("Delta UniForm"),
    KERNEL("Delta Kernel, listing only");

    final String title;

    Tool(String title) {
        this.title = title;
    }

    /** Spark does not start in a 256 MB heap, and a listing has no incremental form. */
    boolean takesPartIn(Case timed) {
        return switch (this) {
            case FIRTH -> true;
            case UNIFORM -> !timed.smallHeap;
            case KERNEL -> timed != Case.COMMIT;
        };
    }
}
