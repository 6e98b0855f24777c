package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.SqlSession;
import dev.firth.query.Rows;
import dev.firth.query.syntax.Lexer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.Reference;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Runs statements as their semicolons arrive. */
record SqlShell(SqlCommand.Runner runner, Consumer<Rows> results) {
    /** From a pipe. The first failure ends it, and errors count lines from the start of the input. */
    void follow(InputStream input) {
        BufferedReader lines = new BufferedReader(new InputStreamReader(input, UTF_8.newDecoder()));
        StringBuilder script = new StringBuilder();
        int count = 0;
        try {
            for (String line = lines.readLine(); line != null && !isFarewell(line, script); line = lines.readLine()) {
                count++;
                script.append(line).append('\n');
                if (script.length() > Lexer.LONGEST_SCRIPT
                        || (line.contains(";") && !Lexer.isUnfinished(script.toString()))) {
                    runner.run(script.toString(), results);
                    script = new StringBuilder("\n".repeat(count));
                }
            }
        } catch (CharacterCodingException e) {
            throw new FirthException(ErrorCode.MALFORMED_TEXT, "The input is not UTF-8", "Convert it, or use -f");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!script.toString().isBlank()) {
            runner.run(script.toString(), results);
        }
    }

    /** At a terminal. Its history is never saved, since statements hold secrets. */
    void converse(Console console) {
        Thread shell = Thread.currentThread();
        console.line("End a statement with a semicolon. Leave with exit, or Ctrl-D.");
        try (Terminal terminal =
                TerminalBuilder.builder().system(true).dumb(true).build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .build();
            Objects.requireNonNull(reader.getKeyMaps().get(LineReader.MAIN))
                    .bind(new Reference(LineReader.SELF_INSERT), "\t");
            // The reader takes the signal for itself while it reads, so this ends only a statement that runs.
            terminal.handle(Terminal.Signal.INT, signal -> shell.interrupt());
            StringBuilder script = new StringBuilder();
            while (true) {
                try {
                    String line = reader.readLine(script.isEmpty() ? prompt() : "... ");
                    if (isFarewell(line, script)) {
                        return;
                    } else if (Lexer.isUnfinished(
                            script.append(line).append('\n').toString())) {
                        continue;
                    }
                    runner.run(script.toString(), results);
                } catch (UserInterruptException e) {
                    // Ctrl-C drops what was typed.
                } catch (FirthException e) {
                    console.error(e);
                }
                Thread.interrupted();
                script.setLength(0);
            }
        } catch (EndOfFileException e) {
            // Ctrl-D.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String prompt() {
        SqlSession.Place place = runner.place();
        String names = Stream.concat(Stream.of(place.database()), place.schema().stream())
                .collect(Collectors.joining("."));
        return names.replace("%", "%%") + "> ";
    }

    private static boolean isFarewell(String line, StringBuilder script) {
        return line.strip().matches("(?i)!?(exit|quit);?|\\\\q")
                && script.toString().isBlank();
    }
}
