package dev.firth.rows.cluster;

/**
 * What the tasks of one job do. It, its tasks and their results are values that {@link Wire} can carry, and several
 * threads use one instance. Secrets belong here, and not in a task.
 *
 * <p>A task may die at any point, and may run again, also while an earlier attempt still runs. One result counts.
 */
public interface Work<T, R> {
    /** On one thread. A failure ends the job. It is tried again first unless it is a refusal or cannot pass. */
    R run(T task, Attempt attempt);
}
