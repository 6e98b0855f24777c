package dev.firth.copy.pipeline;

import java.util.List;

/** What a step does, with all its settings known. */
public interface Work {
    /** Interrupting the thread ends it. It may be called again after a failure. */
    Done run(Scope scope);

    /** What it would do. This may read, and writes nothing. */
    List<String> plan(Scope scope);

    /** Checks the steps inside it. */
    default void check(Scope scope) {}

    /** Whether it reads or writes rows itself, and so counts towards the limit of steps at one time. */
    default boolean isHeavy() {
        return false;
    }

    /** Whether doing it again, after it has succeeded, writes nothing twice. */
    default boolean isRepeatable() {
        return onlyReads();
    }

    /** Whether an attempt that was cut short cannot have written anything. */
    default boolean onlyReads() {
        return false;
    }
}
