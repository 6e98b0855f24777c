package dev.firth.catalog.runner;

import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import dev.firth.query.child.Message;
import java.time.Duration;
import java.util.Map;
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
        JsonFields fields = new JsonFields(message.fields());
        fields.textsByName("network").forEach(System::setProperty);
        Task task = fields.has("definition")
                ? new Task.Pipeline(fields.text("name"), fields.text("definition"), fields.textsByName("parameters"))
                : new Task.Mapping(
                        fields.text("left"),
                        fields.text("right"),
                        fields.object("options").copy(),
                        fields.flag("incremental", false),
                        message.body());
        return new Order(
                task,
                fields.flag("checking", false),
                fields.flag("administrator", false),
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
}
