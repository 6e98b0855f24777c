/**
 * Times whole processes, from launch to exit, on generated tables; and a running server, from outside.
 *
 * <p>Each run starts from the table as it was generated. Tools take turns run by run, so that a drift in the
 * machine's speed touches them alike. A time counts only if the tool's output lists every file, or a
 * comparison's answer is the known one.
 */
package dev.firth.bench;
