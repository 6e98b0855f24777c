package dev.firth.rows.jdbc;

import dev.firth.rows.jdbc.Syntax.Feature;
import dev.firth.rows.sink.LoadPlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Splits a script at the semicolons that stand outside literals, comments, parentheses and procedural blocks. */
final class Statements {
    private static final Set<String> AFTER_BEGIN_OF_TRANSACTION = Set.of(
            ";", "TRANSACTION", "TRAN", "WORK", "NAME", "ISOLATION", "READ", "DEFERRED", "IMMEDIATE", "EXCLUSIVE");
    private static final Set<String> AFTER_END_OF_NO_BLOCK = Set.of("IF", "LOOP", "FOR", "WHILE", "REPEAT");
    private static final Set<String> ROUTINES = Set.of("PROCEDURE", "FUNCTION", "TRIGGER", "TASK", "EVENT");

    /**
     * @param words its first few tokens, in upper case
     * @param marks how many parameters it takes
     */
    record One(String text, List<String> words, int marks) {
        /** Whether it starts or ends a transaction. */
        boolean controlsTransaction() {
            String second = words.size() > 1 ? words.get(1) : ";";
            return switch (words.get(0)) {
                case "COMMIT", "END", "ABORT" -> true;
                case "ROLLBACK" -> !words.contains("TO");
                case "BEGIN" -> AFTER_BEGIN_OF_TRANSACTION.contains(second);
                case "START", "PREPARE" -> second.equals("TRANSACTION");
                default -> false;
            };
        }

        /** Of one that {@link #controlsTransaction}: whether a transaction is open after it. */
        boolean leavesTransaction() {
            return words.get(0).matches("BEGIN|START") || (words.contains("CHAIN") && !words.contains("NO"));
        }
    }

    private record Token(String word, int start, int end) {}

    private final String text;
    private final Syntax syntax;
    private final List<Token> tokens = new ArrayList<>();

    private Statements(String text, Syntax syntax) {
        this.text = text;
        this.syntax = syntax;
        for (int at = 0; at < text.length(); ) {
            int next = Queries.afterComment(text, at, syntax);
            if (next == at && (Character.isWhitespace(text.charAt(at)) || text.charAt(at) == '\uFEFF')) {
                next++;
            } else if (next == at) {
                // PostgreSQL's driver takes two marks for the operator.
                next = text.startsWith("??", at) ? at + 2 : Queries.afterToken(text, at, syntax);
                tokens.add(new Token(Syntax.UPPER.apply(text.substring(at, Math.min(next, at + 20))), at, next));
            }
            at = next;
        }
    }

    static List<One> split(String text, Syntax syntax) {
        Statements script = new Statements(text, syntax);
        List<One> statements = new ArrayList<>();
        for (int first = 0; first < script.tokens.size(); ) {
            int end = syntax.has(Feature.BATCHES) ? script.endOfBatch(first) : script.end(first);
            if (end > first) {
                statements.add(script.one(first, end));
            }
            first = end + 1;
        }
        return statements;
    }

    /** The statements of a load's script, none of which may end the load's transaction. */
    static List<One> ofLoad(LoadPlan plan, Syntax syntax) {
        List<One> statements = plan.script() == null ? List.of() : split(plan.script(), syntax);
        for (One statement : statements) {
            if (statement.controlsTransaction()) {
                throw LoadErrors.scriptEndsTransaction(statement.words().get(0));
            }
        }
        return statements;
    }

    private One one(int first, int end) {
        List<String> words =
                tokens.subList(first, end).stream().map(Token::word).toList();
        // Oracle's blocks end with their semicolon, and other engines allow one there.
        boolean block = words.contains(";") && word(end).equals(";") && end < tokens.size();
        return new One(
                text.substring(
                        tokens.get(first).start(),
                        tokens.get(block ? end : end - 1).end()),
                List.copyOf(words.subList(0, Math.min(4, words.size()))),
                Collections.frequency(words, "?"));
    }

    private String word(int position) {
        return position >= 0 && position < tokens.size() ? tokens.get(position).word() : ";";
    }

    private int endOfBatch(int first) {
        int at = first;
        while (at < tokens.size() && !(word(at).equals("GO") && startsLine(at) && startsLine(at + 1))) {
            at++;
        }
        return at;
    }

    private boolean startsLine(int position) {
        return position == 0
                || position == tokens.size()
                || text.substring(
                                tokens.get(position - 1).end(),
                                tokens.get(position).start())
                        .contains("\n");
    }

    private int end(int first) {
        boolean atomic = syntax.has(Feature.ATOMIC_BLOCKS);
        // Elsewhere BEGIN may be a column's name.
        boolean procedural = word(first).equals("BEGIN")
                || word(first).equals("DECLARE")
                || word(first + 1).equals(":");
        boolean declaring = false;
        int blocks = 0;
        int parentheses = 0;
        for (int at = first; at < tokens.size(); at++) {
            String word = word(at);
            procedural |= word(first).equals("CREATE") && parentheses == 0 && ROUTINES.contains(word);
            if (word.equals("(") || word.equals(")")) {
                parentheses += word.equals("(") ? 1 : -1;
            } else if (word.equals(";") && parentheses <= 0 && blocks == 0 && !declaring) {
                return at;
            }
            if (!procedural || word(at - 1).equals(".")) {
                continue;
            }
            if (word.equals("DECLARE") && blocks == 0 && !atomic) {
                declaring = !word(at + 1).equals("VARIABLE") && !word(at + 1).equals("OR") && hasBegin(at);
            } else if (word.equals("BEGIN")
                    && (atomic ? word(at + 1).equals("ATOMIC") : !AFTER_BEGIN_OF_TRANSACTION.contains(word(at + 1)))) {
                declaring = false;
                blocks++;
            } else if (blocks > 0 && word.equals("CASE") && !word(at - 1).equals("END")) {
                blocks++;
            } else if (blocks > 0 && word.equals("END") && !AFTER_END_OF_NO_BLOCK.contains(word(at + 1))) {
                blocks--;
            }
        }
        return tokens.size();
    }

    private boolean hasBegin(int from) {
        return tokens.subList(from, tokens.size()).stream()
                .anyMatch(token -> token.word().equals("BEGIN"));
    }
}
