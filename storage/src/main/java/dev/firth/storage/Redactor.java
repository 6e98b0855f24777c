package dev.firth.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes secrets out of text that Firth did not write: a server's reply, or a library's exception. */
public final class Redactor {
    private static final Pattern SIGNATURES = Pattern.compile(
            "(?i)(\\b(?:sig|signature|accountkey|x-amz-security-token|client_assertion|assertion)[=:]|\\bBearer )"
                    + "[^\\s&;,\"'<]+");
    private static final Pattern USER_INFO = Pattern.compile("(https?://)[^\\s/@]+@");
    private static final int MAX_CAUSES = 10;

    private final Set<String> secrets = ConcurrentHashMap.newKeySet();

    /** Hides this secret from now on, and returns its text for the caller to use. */
    public String guard(Secret secret) {
        String text = secret.reveal();
        if (!text.isEmpty() && secrets.add(text)) {
            secrets.add(URLEncoder.encode(text, UTF_8));
        }
        return text;
    }

    public String redact(String text) {
        String result = text;
        for (String secret : secrets) {
            result = result.replace(secret, Secret.STARS);
        }
        result = SIGNATURES.matcher(result).replaceAll("$1" + Secret.STARS);
        return USER_INFO.matcher(result).replaceAll("$1" + Secret.STARS + "@");
    }

    /** A copy of a cause chain that keeps class names and stack traces, and refers to none of the originals. */
    public Throwable redact(Throwable failure) {
        return copy(failure, 1);
    }

    private Throwable copy(Throwable failure, int depth) {
        Throwable cause = failure.getCause();
        Throwable copy = new Redacted(
                redact(failure.toString()), cause == null || depth == MAX_CAUSES ? null : copy(cause, depth + 1));
        copy.setStackTrace(failure.getStackTrace());
        return copy;
    }

    private static final class Redacted extends Exception {
        private static final long serialVersionUID = 1L;

        Redacted(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
