package dev.firth.copy.factory;

import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Operands;
import dev.firth.copy.pipeline.Props;
import dev.firth.copy.pipeline.Scope;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the properties of a linked service, any of which may be a secret. */
record Credentials(String service, Props props, Scope scope) {
    static final String VAULT = "AzureKeyVaultSecret";
    private static final String SECURE = "SecureString";

    /** The text of a {@code SecureString}; any other value as it is. */
    static @Nullable Object unwrapped(@Nullable Object value) {
        return value instanceof Map<?, ?> map && SECURE.equalsIgnoreCase(String.valueOf(map.get("type")))
                ? map.get("value")
                : value;
    }

    /** Null if it is absent, or starred out as the portal shows it. Empty if it is not known yet. */
    @Nullable
    String text(String key) {
        Node node = props.raw(key);
        String type = node.get("type").text();
        if (type.equalsIgnoreCase(VAULT)) {
            Props vault = props.child(key).ignore("type", "store", "secretVersion");
            String name = vault.required("secretName");
            return vault.filled("secretName") == null ? "" : scope.secret(name, node, "");
        } else if (type.equalsIgnoreCase(SECURE)) {
            Credentials inner = new Credentials(service, props.child(key).ignore("type"), scope);
            return inner.secret("value");
        }
        // A password may well have an @ in it.
        boolean computed = node.fields() != null || node.text().contains("linkedService(");
        Object value = computed ? props.value(key) : node.text();
        String text = Operands.text(value);
        return Operands.isUnknown(value) ? "" : text.matches("\\**") ? null : text;
    }

    @Nullable
    String secret(String key) {
        String text = text(key);
        scope.conceal(text);
        return text;
    }

    String required(String key) {
        String text = text(key);
        if (text == null) {
            props.problem(key, key + " is missing or empty");
        }
        return text == null ? "" : text;
    }

    boolean isEncrypted() {
        return props.has("encryptedCredential");
    }

    /** The one that was found, or else Firth's secret of the service's name. */
    String orAsk(@Nullable String found, String what) {
        scope.conceal(found);
        return found != null
                ? found
                : scope.secret(
                        service,
                        isEncrypted() ? props.raw("encryptedCredential") : props.node(),
                        ". It is " + what
                                + (isEncrypted() ? ", which only Azure can take from encryptedCredential" : "")
                                + ". Or " + replacement());
    }

    void refuse(String key, String what) {
        props.problem(key, what + " is not supported; " + replacement());
        props.abandon();
    }

    private String replacement() {
        return "define a connection named " + service + " in connections.yaml";
    }
}
