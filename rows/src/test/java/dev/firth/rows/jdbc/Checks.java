package dev.firth.rows.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of all databases ask. */
final class Checks {
    private Checks() {}

    /** Returns the failure with its hint and all its causes, as --debug would print it. */
    static String assertFails(ErrorCode code, String message, ThrowingCallable call) {
        Throwable thrown = catchThrowable(call);
        assertThat(thrown).isInstanceOf(FirthException.class).hasMessageContaining(message);
        FirthException failure = (FirthException) thrown;
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text + failure.hint();
    }

    static Column column(Source source, String name) {
        return source.columns().stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static List<String> types(Source source) {
        return source.columns().stream().map(column -> column.type().toString()).toList();
    }

    /** Reads the first column, and closes the source. */
    static List<Object> firsts(Source source) {
        try (source) {
            return firsts(source.parts(source.columns().subList(0, 1)));
        }
    }

    static List<Object> firsts(List<Part> parts) {
        return Database.rows(parts).stream().map(row -> row[0]).toList();
    }

    /** The first column of the rows that pass, or null if the source declines. */
    static List<Object> passing(Source source, Condition filter) {
        List<Part> parts = ((Source.Filtering) source).parts(source.columns().subList(0, 1), filter);
        return parts == null ? null : firsts(parts);
    }

    static Condition compare(Source source, String column, Operator operator, Object value) {
        return new Condition.Compare(column(source, column), operator, value);
    }
}
