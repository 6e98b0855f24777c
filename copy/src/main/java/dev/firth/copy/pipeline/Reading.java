package dev.firth.copy.pipeline;

import dev.firth.rows.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One pass over some definitions. It notes what was read, so that whatever was not can be named as unsupported. */
public final class Reading {
    final Problems problems;
    final Map<String, Connection> connections = new HashMap<>();
    private final List<Props> opened = new ArrayList<>();
    /** Whether some value is not known yet. */
    boolean pending;
    /** Whether no value is to be shown. */
    boolean secret;

    public Reading(Problems problems) {
        this.problems = problems;
    }

    /** An object in which nothing is an expression. */
    public Props open(Node node) {
        return open(node, null);
    }

    public void addAll(Problems others) {
        problems.addAll(others.list());
    }

    public void finish() {
        opened.forEach(Props::nameUnread);
        opened.clear();
    }

    Props open(Node node, @Nullable Scope scope) {
        if (node.fields() == null && !node.isNull()) {
            problems.add(node, "keys with values belong here, with a space after each colon");
        }
        Props props = new Props(node, this, scope);
        opened.add(props);
        return props;
    }
}
