package dev.firth.server.api;

import dev.firth.catalog.access.Principal;
import dev.firth.formats.JsonFields;
import dev.firth.server.http.Call;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request that has found its route. */
final class ApiCall {
    private static final int LONGEST_QUOTE = 80;

    private final Call call;
    private final Map<String, String> names;

    /** Refuses a query parameter that is not among {@code parameters}. */
    ApiCall(Call call, Map<String, String> names, List<String> parameters) {
        this.call = call;
        this.names = names;
        Set<String> seen = new LinkedHashSet<>();
        for (String name : call.queryNames()) {
            if (!parameters.contains(name)) {
                throw unknown("query parameter", name, parameters);
            } else if (!seen.add(name)) {
                throw usage("The parameter " + name + " is given twice", "Separate a filter's values with commas");
            }
        }
        if (Stream.concat(names.values().stream(), seen.stream().map(call::query))
                .anyMatch(text -> text != null && text.indexOf(0) >= 0)) {
            throw usage("The request has a NUL character", "Remove it");
        }
    }

    Call http() {
        return call;
    }

    Principal principal() {
        return call.principal();
    }

    /** The client's address, for the audit log. */
    String source() {
        return call.source();
    }

    /** What the path has for a placeholder, named without its braces. */
    String path(String placeholder) {
        return Objects.requireNonNull(names.get(placeholder), placeholder);
    }

    /** Null where it is absent or empty. */
    @Nullable
    String query(String name) {
        String value = call.query(name);
        return value == null || value.isEmpty() ? null : value;
    }

    /** The values between the commas, or none where the filter is not given. */
    Set<String> filter(String name) {
        String value = query(name);
        return new LinkedHashSet<>(value == null ? List.of() : List.of(value.split(",", -1)));
    }

    Set<String> filter(String name, Collection<String> allowed) {
        Set<String> values = filter(name);
        for (String value : values) {
            if (!allowed.contains(value)) {
                throw unknown(name, value, allowed);
            }
        }
        return values;
    }

    @Nullable
    Instant time(String name) {
        String value = query(name);
        try {
            Instant time = value == null ? null : OffsetDateTime.parse(value).toInstant();
            if (value == null || Character.isDigit(value.charAt(0))) {
                return time;
            }
        } catch (DateTimeParseException e) {
            // Refused below, like a year with a sign.
        }
        throw usage(name + " is no time: " + quoted(value), "Write it as 2026-01-31T08:00:00Z");
    }

    Paging paging() {
        return Paging.of(query(Paging.LIMIT), query(Paging.TOKEN));
    }

    /** A JSON object with no keys but these. No body at all counts as an empty object. */
    JsonFields body(String... keys) {
        return anyBody().only(keys);
    }

    /** For a reader that tells the keys itself. */
    JsonFields anyBody() {
        return Body.parse(call.body(Body.LARGEST));
    }

    static FirthException usage(String message, String hint) {
        return new FirthException(ErrorCode.USAGE, message, hint);
    }

    static FirthException unknown(String what, String given, Collection<String> known) {
        return usage(
                "There is no " + what + " " + quoted(given) + " here",
                known.isEmpty() ? "Leave it out" : "Use one of " + String.join(", ", known));
    }

    private static String quoted(@Nullable String text) {
        String whole = String.valueOf(text);
        return "'" + (whole.length() > LONGEST_QUOTE ? whole.substring(0, LONGEST_QUOTE) + "…" : whole) + "'";
    }
}
