package dev.firth.server.api;

import dev.firth.server.http.Call;
import dev.firth.server.http.Refusal;
import dev.firth.server.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The dashboard's files, from the class path. They hold no data, so they need no token. */
final class Dashboard {
    private static final String FOLDER = "/dev/firth/server/ui/";
    private static final Pattern NAME = Pattern.compile("[\\w-]+(\\.[\\w-]+)*+");
    private static final int LONGEST_PATH = 200;
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
                    + " font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml",
            "png", "image/png",
            "woff2", "font/woff2");

    private Dashboard() {}

    static boolean serves(Call call) {
        return call.segments().isEmpty() || call.isBelow("ui");
    }

    static Reply file(Call call) {
        List<String> path = call.segments();
        call.routeTo(path.isEmpty() ? "/" : "/ui/*");
        if (!call.reads()) {
            return Routes.wrongMethod("GET");
        }
        List<String> names = path.isEmpty() ? List.of("index.html") : path.subList(1, path.size());
        String file = String.join("/", names);
        String type = TYPES.get(file.substring(file.lastIndexOf('.') + 1));
        byte[] bytes = file.length() <= LONGEST_PATH && names.stream().allMatch(NAME.asMatchPredicate())
                ? resource(FOLDER + file)
                : null;
        if (type == null || bytes == null) {
            throw new Refusal(404, "NotFoundException", "The dashboard has no such file");
        }
        String tag = '"' + UUID.nameUUIDFromBytes(bytes).toString() + '"';
        String known = call.header("If-None-Match");
        return (known != null && known.contains(tag) ? new Reply(304, Map.of(), null) : Reply.of(200, type, bytes))
                .with("ETag", tag)
                .with("Cache-Control", "no-cache")
                .with("Content-Security-Policy", POLICY)
                .with("X-Frame-Options", "DENY")
                .with("Referrer-Policy", "no-referrer");
    }

    static byte @Nullable [] resource(String name) {
        try (InputStream stream = Dashboard.class.getResourceAsStream(name)) {
            return stream == null ? null : stream.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
