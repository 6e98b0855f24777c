package dev.firth.catalog.runner;

import dev.firth.formats.Json;
import dev.firth.query.child.Message;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A child's first message.
 *
 * @param checking whether it only opens the tables
 * @param silence how long its parent may say nothing
 */
record Order(Task task, boolean checking, boolean administrator, Duration silence) {
    /** The JVM's settings by which drivers reach a database. They may hold passwords, so they are no arguments. */
    private static final Pattern NETWORK =
            Pattern.compile("(javax\\.net\\.ssl|java\\.net|java\\.security\\.krb5|https?)\\..*|socksProxy.*");

    /** Also takes over the parent's network settings. */
    static Order adopt(Message message) {
        texts(message, "network").forEach(System::setProperty);
        Task task = message.fields().containsKey("definition")
                ? new Task.Pipeline(message.text("name"), message.text("definition"), texts(message, "parameters"))
                : new Task.Mapping(
                        message.text("left"),
                        message.text("right"),
                        Objects.requireNonNull(Outcome.object(message.fields().get("options"))),
                        isOn(message, "incremental"),
                        message.body());
        return new Order(
                task,
                isOn(message, "checking"),
                isOn(message, "administrator"),
                Duration.ofMillis(message.number("silence")));
    }

    /** Whether it may name a connection, and so need a driver's flags, a proxy or a trust store. */
    boolean mayConnect() {
        return !(task instanceof Task.Mapping mapping) || (mapping.left() + mapping.right()).contains("conn:");
    }

    Message message() {
        Map<String, String> network = new TreeMap<>();
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> mayConnect() && NETWORK.matcher(name).matches())
                .forEach(name -> network.put(name, System.getProperty(name)));
        Map<String, @Nullable Object> fields = Json.object(
                "checking",
                checking,
                "administrator",
                administrator,
                "silence",
                silence.toMillis(),
                "network",
                network);
        byte[] state = null;
        if (task instanceof Task.Mapping mapping) {
            fields.putAll(Json.object(
                    "left", mapping.left(),
                    "right", mapping.right(),
                    "options", mapping.options(),
                    "incremental", mapping.incremental()));
            state = mapping.state();
        } else if (task instanceof Task.Pipeline pipeline) {
            fields.putAll(Json.object(
                    "name", pipeline.name(), "definition", pipeline.definition(), "parameters", pipeline.parameters()));
        }
        return new Message(Message.Kind.TASK, 0, fields, state == null ? new byte[0] : state);
    }

    static Map<String, String> texts(Message message, String key) {
        Map<String, String> texts = new TreeMap<>();
        ((Map<?, ?>) Objects.requireNonNull(message.fields().get(key)))
                .forEach((name, text) -> texts.put(String.valueOf(name), String.valueOf(text)));
        return texts;
    }

    private static boolean isOn(Message message, String key) {
        return Boolean.TRUE.equals(message.fields().get(key));
    }
}
