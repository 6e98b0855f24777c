package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.server.http.Call;
import dev.firth.server.http.Refusal;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list that is in order of name. The token is the last name given, so a name that is there throughout is
 * given once, whatever else comes and goes.
 *
 * @param next null on the last page
 */
record Page<T>(List<T> items, @Nullable String next) {
    private static final int USUAL_SIZE = 1000;

    /** Without a token, even an empty one, the page is the whole list: some clients never ask for another. */
    static <T> Page<T> of(Call call, List<T> all, Function<T, String> name) {
        String token = call.query("pageToken");
        if (token == null) {
            return new Page<>(all, null);
        }
        String size = Objects.requireNonNullElse(call.query("pageSize"), Integer.toString(USUAL_SIZE));
        if (!size.matches("0*[1-9]\\d{0,8}") || !token.matches("([0-9a-f]{2})*+")) {
            throw Refusal.badRequest("pageSize must be above 0, and pageToken empty or one that this server gave");
        }
        String after = new String(HexFormat.of().parseHex(token), UTF_8);
        List<T> rest = all.stream()
                .filter(item -> name.apply(item).compareTo(after) > 0)
                .toList();
        int count = Integer.parseInt(size);
        return rest.size() <= count
                ? new Page<>(rest, null)
                : new Page<>(
                        rest.subList(0, count),
                        HexFormat.of().formatHex(name.apply(rest.get(count - 1)).getBytes(UTF_8)));
    }
}
