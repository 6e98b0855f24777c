package dev.firth.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.server.http.Reply;
import dev.firth.storage.FirthException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a list is asked for. A token holds the key of the last item that was given, so an item that keeps its
 * key is given once, whatever else comes and goes.
 *
 * @param after null on the first page
 */
record Paging(int limit, @Nullable String after) {
    static final String LIMIT = "limit";
    static final String TOKEN = "page_token";

    private static final int USUAL = 50;
    private static final int MOST = 1000;
    private static final String MARK = "after:";

    static Paging of(@Nullable String limit, @Nullable String token) {
        if (limit != null && (!limit.matches("[1-9]\\d{0,3}") || Integer.parseInt(limit) > MOST)) {
            throw ApiCall.usage("limit must be a number from 1 to " + MOST, "Follow next_page_token for the rest");
        }
        return new Paging(limit == null ? USUAL : Integer.parseInt(limit), token == null ? null : decode(token));
    }

    /** The page of a whole list that is in the order of its keys. */
    <T> Map<String, @Nullable Object> of(List<T> all, Function<T, String> key, Function<T, Map<String, ?>> json) {
        int from = 0;
        while (after != null && from < all.size() && key.apply(all.get(from)).compareTo(after) <= 0) {
            from++;
        }
        int to = Math.min(all.size(), from + limit);
        return page(
                all.subList(from, to).stream().map(json).toList(),
                to < all.size() ? key.apply(all.get(to - 1)) : null,
                all.size());
    }

    /** Of objects that are in the order of their names. */
    Map<String, ?> byName(List<Map<String, ?>> all) {
        return of(all, item -> String.valueOf(item.get("name")), item -> item);
    }

    /** For a list that is cut elsewhere. {@code last} is the next page's {@link #after}, or null if there is none. */
    static Reply reply(List<?> items, @Nullable String last, long total) {
        return Reply.ok(page(items, last, total));
    }

    static FirthException strangeToken() {
        return ApiCall.usage("page_token is none that this list gave", "Start again without one");
    }

    private static Map<String, @Nullable Object> page(List<?> items, @Nullable String last, long total) {
        String token = last == null
                ? null
                : Base64.getUrlEncoder().withoutPadding().encodeToString((MARK + last).getBytes(UTF_8));
        return Json.object("items", items, "next_page_token", token, "total", total);
    }

    private static String decode(String token) {
        try {
            String text = new String(Base64.getUrlDecoder().decode(token), UTF_8);
            if (text.startsWith(MARK)) {
                return text.substring(MARK.length());
            }
        } catch (IllegalArgumentException e) {
            // Refused below.
        }
        throw strangeToken();
    }
}
