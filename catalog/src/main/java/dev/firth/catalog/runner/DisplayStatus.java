package dev.firth.catalog.runner;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.Arrays;
import java.util.Locale;

/** Where a run stands, or how it ended. */
public enum DisplayStatus {
    QUEUED("queued"),
    RUNNING("running"),
    PASS_CLEAN("passed"),
    NO_NEW_DATA("passed"),
    /** Of a pipeline. */
    SUCCEEDED("passed"),
    FAIL_COUNT("failed"),
    FAIL_FIELD("failed"),
    FAIL_SCHEMA("failed"),
    REDUCED_FIDELITY("unproven"),
    NOT_READY("unproven"),
    ERROR("error"),
    TIMED_OUT("error"),
    /** Its server went away. */
    LOST("error"),
    CANCELLED("cancelled");

    private final String status;

    DisplayStatus(String status) {
        this.status = status;
    }

    /** From the text of {@link #toString}. */
    public static DisplayStatus parse(String text) {
        return Arrays.stream(values())
                .filter(value -> value.toString().equals(text))
                .findFirst()
                .orElseThrow(() -> new FirthException(
                        ErrorCode.USAGE, "There is no status " + text, "Use one of " + Arrays.toString(values())));
    }

    /** Its group: queued, running, passed, failed, unproven, error or cancelled. */
    public String status() {
        return status;
    }

    public boolean passed() {
        return status.equals("passed");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
