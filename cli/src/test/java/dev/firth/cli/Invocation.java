package dev.firth.cli;

import dev.firth.formats.Json;
import dev.firth.rows.cluster.InProcessCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One run of the command inside the test's JVM, with an empty environment. */
record Invocation(int exitCode, String out, String err) {
    /** A list among the arguments is spread out. */
    static Invocation of(Object... arguments) {
        return withEnvironment(Map.of(), arguments);
    }

    static Invocation withEnvironment(Map<String, String> environment, Object... arguments) {
        return on(null, environment, arguments);
    }

    /** As the driver of a cluster, which is closed afterwards. */
    static Invocation on(InProcessCluster cluster, Map<String, String> environment, Object... arguments) {
        try (cluster) {
            return run(cluster, environment, arguments);
        }
    }

    private static Invocation run(InProcessCluster cluster, Map<String, String> environment, Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Firth.run(
                words(arguments).toArray(String[]::new),
                new Console(new PrintWriter(out), new PrintWriter(err), false),
                environment,
                cluster);
        return new Invocation(exitCode, out.toString(), err.toString());
    }

    /** The same command as a process of its own. */
    static ProcessBuilder process(Object... arguments) {
        ProcessBuilder builder = new ProcessBuilder(words(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                // As in the launcher: the JVM's own warnings would land among the replies on standard output.
                "-Xlog:disable",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                words(arguments)));
        // A JVM announces these on standard error.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        return builder;
    }

    static List<String> words(Object... arguments) {
        List<String> words = new ArrayList<>();
        for (Object argument : arguments) {
            if (argument instanceof List<?> list) {
                list.forEach(word -> words.add(word.toString()));
            } else {
                words.add(argument.toString());
            }
        }
        return words;
    }

    static Map<String, Object> parse(String json) {
        try {
            return object(Json.parseObject(json));
        } catch (IOException e) {
            throw new UncheckedIOException(json, e);
        }
    }

    static Map<String, Object> object(Object value) {
        Map<String, Object> object = new LinkedHashMap<>();
        ((Map<?, ?>) value).forEach((key, field) -> object.put((String) key, field));
        return object;
    }

    Map<String, Object> json() {
        return parse(out);
    }

    Map<String, Object> error() {
        return object(json().get("error"));
    }

    String metadataLocation() {
        if (exitCode != 0) {
            throw new AssertionError("Exit code " + exitCode + ": " + out + err);
        }
        return (String) json().get("metadata_location");
    }
}
