package dev.firth.testkit;

import dev.firth.testkit.DeltaType.ArrayOf;
import dev.firth.testkit.DeltaType.Decimal;
import dev.firth.testkit.DeltaType.MapOf;
import dev.firth.testkit.DeltaType.Primitive;
import dev.firth.testkit.DeltaType.Struct;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads types in SQL's notation. Names with odd characters go in backticks. */
final class TypeParser {
    private static final Pattern TOKEN = Pattern.compile("`[^`]*`|\\w+|\\S");

    private final String text;
    private final List<String> tokens;
    private int position;

    TypeParser(String text) {
        this.text = text;
        this.tokens = TOKEN.matcher(text).results().map(match -> match.group()).toList();
    }

    DeltaType wholeType() {
        DeltaType type = type();
        if (position < tokens.size()) {
            throw new IllegalArgumentException("Unexpected " + next() + " in " + text);
        }
        return type;
    }

    private DeltaType type() {
        String word = next().toUpperCase(Locale.ROOT);
        return switch (word) {
            case "INT" -> Primitive.INTEGER;
            case "BIGINT" -> Primitive.LONG;
            case "DECIMAL" -> decimal();
            case "ARRAY" -> array();
            case "MAP" -> map();
            case "STRUCT" -> struct();
            default -> Primitive.valueOf(word);
        };
    }

    private DeltaType decimal() {
        expect("(");
        int precision = Integer.parseInt(next());
        expect(",");
        int scale = Integer.parseInt(next());
        expect(")");
        return new Decimal(precision, scale);
    }

    private DeltaType array() {
        expect("<");
        DeltaType array = new ArrayOf(type(), nullable());
        expect(">");
        return array;
    }

    private DeltaType map() {
        expect("<");
        DeltaType key = type();
        expect(",");
        DeltaType map = new MapOf(key, type(), nullable());
        expect(">");
        return map;
    }

    private DeltaType struct() {
        expect("<");
        List<Field> fields = new ArrayList<>();
        do {
            String name = next().replace("`", "");
            accept(":");
            fields.add(new Field(name, type(), nullable()));
        } while (accept(","));
        expect(">");
        return new Struct(fields);
    }

    private boolean nullable() {
        if (!accept("not")) {
            return true;
        }
        expect("null");
        return false;
    }

    private String next() {
        if (position == tokens.size()) {
            throw new IllegalArgumentException("Unfinished type: " + text);
        }
        return tokens.get(position++);
    }

    private boolean accept(String token) {
        boolean found = position < tokens.size() && tokens.get(position).equalsIgnoreCase(token);
        if (found) {
            position++;
        }
        return found;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw new IllegalArgumentException("Expected " + token + " before " + next() + " in " + text);
        }
    }
}
