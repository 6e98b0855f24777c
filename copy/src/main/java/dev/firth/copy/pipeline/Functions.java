package dev.firth.copy.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.copy.pipeline.Operands.Unfit;
import java.math.BigDecimal;
import java.math.MathContext;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The functions of expressions, with the meanings that Data Factory gives them. */
final class Functions {
    static final int ANY = Integer.MAX_VALUE;
    private static final int MOST_ITEMS = 100_000;
    private static final Functions ALL = new Functions();

    private final Map<String, Function> byName = new HashMap<>();

    interface Body {
        @Nullable
        Object apply(Arguments a);
    }

    record Function(int least, int most, Body body) {
        boolean takes(int count) {
            return count >= least && count <= most;
        }
    }

    record Arguments(List<@Nullable Object> all, Scope scope) {
        @Nullable
        Object get(int position) {
            return all.get(position);
        }

        String text(int position) {
            return show(get(position));
        }

        String text(int position, String otherwise) {
            return position < all.size() ? text(position) : otherwise;
        }

        long whole(int position) {
            return Operands.whole(get(position));
        }

        List<?> list(int position) {
            return Operands.list(get(position));
        }

        /** Data Factory spells booleans as .NET does. */
        String show(@Nullable Object value) {
            if (value instanceof Boolean truth && scope.pipeline.factory()) {
                return truth ? "True" : "False";
            }
            return Operands.text(value);
        }
    }

    private Functions() {
        texts();
        collections();
        logic();
        numbers();
        conversions();
        TimeFunctions.addTo(this);
        add("quote", 1, 1, a -> SqlQuotes.value(a.get(0), a.scope().dialect));
        add("quoteName", 1, 1, a -> SqlQuotes.name(a.text(0), a.scope().dialect));
    }

    static @Nullable Function find(String lowerCaseName, boolean factory) {
        return factory && lowerCaseName.startsWith("quote") ? null : ALL.byName.get(lowerCaseName);
    }

    void add(String names, int least, int most, Body body) {
        for (String name : names.split(" ", -1)) {
            byName.put(lower(name), new Function(least, most, body));
        }
    }

    private void texts() {
        add("concat", 1, ANY, a -> a.all().stream().map(a::show).collect(Collectors.joining()));
        add("substring", 2, 3, Functions::substring);
        add("replace", 3, 3, a -> a.text(1).isEmpty() ? a.text(0) : a.text(0).replace(a.text(1), a.text(2)));
        add("toLower", 1, 1, a -> lower(a.text(0)));
        add("toUpper", 1, 1, a -> a.text(0).toUpperCase(Locale.ROOT));
        add("trim", 1, 1, a -> a.text(0).strip());
        add("split", 2, 2, a -> List.of(a.text(0).split(Pattern.quote(a.text(1)), -1)));
        add("indexOf", 2, 2, a -> (long) folded(a.text(0)).indexOf(folded(a.text(1))));
        add("lastIndexOf", 2, 2, a -> (long) folded(a.text(0)).lastIndexOf(folded(a.text(1))));
        add("startsWith", 2, 2, a -> folded(a.text(0)).startsWith(folded(a.text(1))));
        add("endsWith", 2, 2, a -> folded(a.text(0)).endsWith(folded(a.text(1))));
        add("guid", 0, 1, a -> switch (lower(a.text(0, "d"))) {
            case "d" -> UUID.randomUUID().toString();
            case "n" -> UUID.randomUUID().toString().replace("-", "");
            case "b" -> "{" + UUID.randomUUID() + "}";
            case "p" -> "(" + UUID.randomUUID() + ")";
            default -> throw new Unfit("takes the format D, N, B or P");
        });
    }

    private void collections() {
        add("length", 1, 1, a -> (long) size(a.get(0)));
        add("empty", 1, 1, a -> a.get(0) == null || size(a.get(0)) == 0);
        add("contains", 2, 2, Functions::contains);
        add("first", 1, 1, a -> item(a.get(0), 0));
        add("last", 1, 1, a -> item(a.get(0), size(a.get(0)) - 1));
        add("take", 2, 2, a -> slice(a.get(0), 0, a.whole(1)));
        add("skip", 2, 2, a -> slice(a.get(0), a.whole(1), ANY));
        add("join", 2, 2, a -> a.list(0).stream().map(a::show).collect(Collectors.joining(a.text(1))));
        add("createArray array", 0, ANY, Arguments::all);
        add("union", 2, ANY, Functions::union);
        add(
                "intersection",
                2,
                ANY,
                a -> a.list(0).stream()
                        .filter(item -> a.all().stream().allMatch(other -> has(Operands.list(other), item)))
                        .distinct()
                        .toList());
        add("range", 2, 2, a -> {
            if (a.whole(1) < 0 || a.whole(1) > MOST_ITEMS) {
                throw new Unfit("makes 0 to " + MOST_ITEMS + " items");
            }
            return LongStream.range(a.whole(0), Math.addExact(a.whole(0), a.whole(1)))
                    .boxed()
                    .toList();
        });
    }

    private void logic() {
        add("if", 3, 3, a -> a.get(Operands.truth(a.get(0)) ? 1 : 2));
        add("and", 2, ANY, a -> a.all().stream().allMatch(Operands::truth));
        add("or", 2, ANY, a -> a.all().stream().anyMatch(Operands::truth));
        add("not", 1, 1, a -> !Operands.truth(a.get(0)));
        add("equals", 2, 2, a -> Operands.same(a.get(0), a.get(1)));
        add("greater", 2, 2, a -> Operands.order(a.get(0), a.get(1)) > 0);
        add("greaterOrEquals", 2, 2, a -> Operands.order(a.get(0), a.get(1)) >= 0);
        add("less", 2, 2, a -> Operands.order(a.get(0), a.get(1)) < 0);
        add("lessOrEquals", 2, 2, a -> Operands.order(a.get(0), a.get(1)) <= 0);
        add(
                "coalesce",
                1,
                ANY,
                a -> a.all().stream().filter(Objects::nonNull).findFirst().orElse(null));
    }

    private void numbers() {
        add("add", 2, 2, a -> compute(a, BigDecimal::add));
        add("sub", 2, 2, a -> compute(a, BigDecimal::subtract));
        add("mul", 2, 2, a -> compute(a, BigDecimal::multiply));
        add("mod", 2, 2, a -> compute(a, BigDecimal::remainder));
        add(
                "div",
                2,
                2,
                a -> compute(
                        a, (x, y) -> isWhole(a) ? x.divideToIntegralValue(y) : x.divide(y, MathContext.DECIMAL64)));
        add("min", 1, ANY, a -> spread(a).stream().min(Operands::order).orElse(null));
        add("max", 1, ANY, a -> spread(a).stream().max(Operands::order).orElse(null));
        add("rand", 2, 2, a -> ThreadLocalRandom.current().nextLong(a.whole(0), a.whole(1)));
    }

    private void conversions() {
        add("int", 1, 1, a -> a.whole(0));
        add("float decimal", 1, 1, a -> Operands.decimal(a.get(0)).stripTrailingZeros());
        add("string", 1, 1, a -> a.text(0));
        add(
                "bool",
                1,
                1,
                a -> a.get(0) instanceof Number ? Operands.decimal(a.get(0)).signum() != 0 : Operands.truth(a.get(0)));
        add("json", 1, 1, a -> Operands.json(Operands.text(a.get(0))));
        add("base64", 1, 1, a -> Base64.getEncoder().encodeToString(a.text(0).getBytes(UTF_8)));
        add(
                "base64ToString decodeBase64",
                1,
                1,
                a -> new String(Base64.getDecoder().decode(a.text(0)), UTF_8));
        add(
                "uriComponent encodeUriComponent",
                1,
                1,
                a -> URLEncoder.encode(a.text(0), UTF_8).replace("+", "%20"));
        add(
                "uriComponentToString decodeUriComponent",
                1,
                1,
                a -> URLDecoder.decode(a.text(0).replace("+", "%2B"), UTF_8));
    }

    private static String substring(Arguments a) {
        String text = a.text(0);
        long start = a.whole(1);
        long length = a.all().size() > 2 ? a.whole(2) : text.length() - start;
        if (start < 0 || length < 0 || start > text.length() - length) {
            throw new Unfit("needs a start and a length that lie within the text");
        }
        return text.substring((int) start, (int) (start + length));
    }

    private static boolean contains(Arguments a) {
        if (a.get(0) instanceof Map<?, ?> map) {
            return Operands.key(map, a.text(1)) != null;
        }
        return a.get(0) instanceof String text ? text.contains(a.text(1)) : has(a.list(0), a.get(1));
    }

    private static boolean has(List<?> list, @Nullable Object value) {
        return list.stream().anyMatch(item -> Operands.same(item, value));
    }

    private static Object union(Arguments a) {
        if (a.all().stream().allMatch(Map.class::isInstance)) {
            Map<Object, @Nullable Object> all = new LinkedHashMap<>();
            a.all().forEach(map -> all.putAll((Map<?, ?>) map));
            return all;
        }
        return a.all().stream()
                .flatMap(list -> Operands.list(list).stream())
                .distinct()
                .toList();
    }

    private static int size(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.size();
        }
        return value instanceof String text
                ? text.length()
                : Operands.list(value).size();
    }

    private static @Nullable Object item(@Nullable Object value, int position) {
        if (value instanceof String) {
            return slice(value, Math.max(0, position), position + 1L);
        }
        return Operands.list(value).isEmpty() ? null : Operands.list(value).get(position);
    }

    private static Object slice(@Nullable Object value, long from, long to) {
        if (from < 0 || to < 0) {
            throw new Unfit("needs a count that is not negative");
        }
        int end = (int) Math.min(to, size(value));
        int start = (int) Math.min(from, end);
        return value instanceof String text
                ? text.substring(start, end)
                : Operands.list(value).subList(start, end);
    }

    private static List<?> spread(Arguments a) {
        return a.all().size() == 1 && a.get(0) instanceof List<?> list ? list : a.all();
    }

    private static boolean isWhole(Arguments a) {
        return a.all().stream()
                .allMatch(
                        value -> value instanceof Long || (value instanceof String text && text.matches("[+-]?\\d+")));
    }

    private static Object compute(Arguments a, BinaryOperator<BigDecimal> operation) {
        BigDecimal result = operation.apply(Operands.decimal(a.get(0)), Operands.decimal(a.get(1)));
        return isWhole(a) ? (Object) result.longValueExact() : result.stripTrailingZeros();
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    /** Character by character, so that positions stay as they are. */
    private static String folded(String text) {
        StringBuilder folded = new StringBuilder();
        text.chars().forEach(c -> folded.append(Character.toUpperCase((char) c)));
        return folded.toString();
    }
}
