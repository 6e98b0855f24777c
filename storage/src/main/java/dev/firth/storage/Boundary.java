package dev.firth.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a location lies inside a root. */
final class Boundary {
    /** Where Linux gives up. */
    private static final int MAX_LINKS = 40;

    private final Location root;
    private final List<Boundary> annexes;
    private final @Nullable Path realRoot;

    /** What lies in one of the {@code annexes} counts as inside too. */
    Boundary(Location root, Location... annexes) {
        this.annexes = Stream.of(annexes).map(Boundary::new).toList();
        this.root = root;
        this.realRoot = root.isLocal() ? follow(root.toPath(), folder -> true) : null;
    }

    /** Returns the location, or throws {@code OUTSIDE_ROOT}. */
    Location check(Location location) {
        if (!holds(location)) {
            throw StorageErrors.outsideRoot(wayOut(location), root);
        }
        return location;
    }

    /** A write replaces a link rather than follow it, and drafts beside it, so the folder must be inside too. */
    Location checkWrite(Location location) {
        if (!holds(location.parent())) {
            throw StorageErrors.outsideRoot(wayOut(location), root);
        }
        return check(location);
    }

    /** The link that leads out, which tells a user more than whatever was asked for below it. */
    private Location wayOut(Location location) {
        Location way = location;
        while (way.isWithin(root) && !way.equals(root) && !holds(way.parent())) {
            way = way.parent();
        }
        return way;
    }

    private boolean holds(Location location) {
        return holdsItself(location) || annexes.stream().anyMatch(annex -> annex.holds(location));
    }

    private boolean holdsItself(Location location) {
        if (!location.isLocal()) {
            return location.isWithin(root) && staysInsideIfDecoded(location);
        }
        Path inside = realRoot;
        if (inside == null) {
            return false;
        }
        // A link that steps back out of a foreign folder works only if that folder exists, and so would tell.
        Path real = follow(location.toPath(), folder -> folder.startsWith(inside) || inside.startsWith(folder));
        return real != null && real.startsWith(inside);
    }

    /** Keys are literal to Firth, but Azure takes a backslash for a slash, and a gateway may decode a path again. */
    private boolean staysInsideIfDecoded(Location location) {
        String below = location.key().substring(root.key().length());
        String decoded = below.toLowerCase(Locale.ROOT);
        while (decoded.contains("%25")) {
            decoded = decoded.replace("%25", "%");
        }
        decoded = decoded.replace("%2e", ".")
                .replace("%2f", "/")
                .replace("%5c", "/")
                .replace('\\', '/');
        int depth = 0;
        for (String segment : decoded.split("/", -1)) {
            depth += segment.equals("..") ? -1 : segment.isEmpty() || segment.equals(".") ? 0 : 1;
            if (depth < 0) {
                return false;
            }
        }
        return true;
    }

    /**
     * Where an absolute path leads. Unlike {@link Path#toRealPath}, it answers for a place that does not exist, so that
     * such a place is refused like any other. Null if the links never end, or step up from a folder that fails the test.
     */
    private static @Nullable Path follow(Path path, Predicate<Path> mayStepUp) {
        Deque<Path> ahead = new ArrayDeque<>();
        path.forEach(ahead::add);
        Path current = path.getRoot();
        int links = 0;
        while (!ahead.isEmpty()) {
            Path name = ahead.remove();
            if (name.toString().equals("..") && !mayStepUp.test(current)) {
                return null;
            }
            Path next = current.resolve(name).normalize();
            if (!Files.isSymbolicLink(next)) {
                current = next;
                continue;
            }
            Path target = target(next);
            if (target == null || ++links > MAX_LINKS) {
                return null;
            }
            for (int i = target.getNameCount() - 1; i >= 0; i--) {
                ahead.addFirst(target.getName(i));
            }
            current = target.isAbsolute() ? target.getRoot() : current;
        }
        return current;
    }

    private static @Nullable Path target(Path link) {
        try {
            // Parsed again, because the path keeps doubled and final slashes, behind which a link would hide.
            String text = Files.readSymbolicLink(link).toString();
            return text.indexOf('\uFFFD') < 0 ? Path.of(text) : null;
        } catch (IOException | InvalidPathException unreadable) {
            return null;
        }
    }
}
