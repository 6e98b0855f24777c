package dev.firth.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Assertions on {@link FirthException}. */
final class Failures {
    private Failures() {}

    static FirthException assertFails(ErrorCode code, Runnable action) {
        FirthException failure = catchThrowableOfType(FirthException.class, action::run);
        assertThat(failure).as("a failure with the code %s", code).isNotNull();
        assertThat(failure.code()).as(() -> everythingIn(failure)).isEqualTo(code);
        assertThat(failure.hint()).isNotBlank();
        return failure;
    }

    /** All that the command line can print of a failure. */
    static String everythingIn(FirthException failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return failure.hint() + '\n' + text;
    }
}
