package dev.firth.rows.address;

import dev.firth.storage.Location;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;

/** Patterns for paths, in which {@code *} and {@code ?} stay within one name and {@code **} is any number of names. */
final class Wildcards {
    private Wildcards() {}

    static boolean occurIn(String text) {
        return text.indexOf('*') >= 0 || text.indexOf('?') >= 0;
    }

    /** The deepest folder, or the location itself, whose path has no wildcard. */
    static Location fixedPart(Location location) {
        Location fixed = location;
        while (occurIn(fixed.key())) {
            fixed = fixed.parent();
        }
        return fixed;
    }

    static List<String> names(String path) {
        return Arrays.stream(path.split("/", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
    }

    static boolean matches(List<String> pattern, List<String> path) {
        return matches(
                pattern.size(),
                path.size(),
                at -> pattern.get(at).equals("**"),
                (at, name) -> matches(pattern.get(at), path.get(name)));
    }

    static boolean matches(String pattern, String name) {
        int[] wanted = pattern.codePoints().toArray();
        int[] given = name.codePoints().toArray();
        return matches(
                wanted.length,
                given.length,
                at -> wanted[at] == '*',
                (at, letter) -> wanted[at] == '?' || wanted[at] == given[letter]);
    }

    /** Goes back only to the last star, so that many stars cost no more than one, unlike in a regular expression. */
    private static boolean matches(int steps, int items, IntPredicate isStar, BiPredicate<Integer, Integer> fits) {
        int step = 0;
        int item = 0;
        int star = -1;
        int starItem = 0;
        while (item < items) {
            if (step < steps && isStar.test(step)) {
                star = step++;
                starItem = item;
            } else if (step < steps && fits.test(step, item)) {
                step++;
                item++;
            } else if (star >= 0) {
                step = star + 1;
                item = ++starItem;
            } else {
                return false;
            }
        }
        while (step < steps && isStar.test(step)) {
            step++;
        }
        return step == steps;
    }
}
