package dev.firth.copy.factory;

import dev.firth.copy.factory.Export.Definition;
import dev.firth.copy.factory.Export.Kind;
import dev.firth.copy.pipeline.Node;
import dev.firth.formats.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The definitions in an ARM template as Data Factory exports it, with the values of its parameters put in. */
final class ArmTemplate {
    private static final Pattern PARAMETER = Pattern.compile("\\[parameters\\('(.*)'\\)]");
    private static final Map<String, Kind> KINDS = Map.of(
            "pipelines", Kind.PIPELINE,
            "datasets", Kind.DATASET,
            "linkedservices", Kind.LINKED_SERVICE,
            "dataflows", Kind.DATA_FLOW,
            "globalparameters", Kind.FACTORY);

    private final Node declared;
    private final Node given;

    private ArmTemplate(Node declared, Node given) {
        this.declared = declared;
        this.given = given;
    }

    static boolean is(Node root) {
        return root.get("resources").items() != null;
    }

    static List<Definition> definitions(JsonDocument document) {
        Path values = document.file().resolveSibling("ARMTemplateParametersForFactory.json");
        Node declared = document.root().get("parameters");
        ArmTemplate template = new ArmTemplate(
                declared,
                Files.exists(values) ? JsonDocument.read(values).root().get("parameters") : declared);
        List<Definition> definitions = new ArrayList<>();
        template.collect(document.root(), definitions);
        return definitions;
    }

    private void collect(Node parent, List<Definition> definitions) {
        for (Node resource : parent.get("resources").list()) {
            Kind kind = KINDS.get(
                    resource.get("type").text().replaceFirst(".*/", "").toLowerCase(Locale.ROOT));
            String name = resource.get("name").text().replaceFirst(".*/", "").replaceFirst("'\\)]$", "");
            if (kind != null) {
                Node properties = resolved(resource.get("properties"));
                Object body = kind == Kind.FACTORY ? Map.of("globalParameters", properties) : properties;
                definitions.add(new Definition(kind, name, Node.of(resource.place(), Map.of("properties", body))));
            }
            collect(resource, definitions);
        }
    }

    private Node resolved(Node node) {
        Matcher parameter = PARAMETER.matcher(node.text());
        if (node.fields() != null) {
            Map<String, Node> fields = new LinkedHashMap<>();
            node.entries().forEach((key, field) -> fields.put(key, resolved(field)));
            return Node.of(node.place(), fields);
        } else if (node.items() != null) {
            return Node.of(
                    node.place(), node.list().stream().map(this::resolved).toList());
        } else if (!parameter.matches()) {
            return node.text().startsWith("[[")
                    ? Node.of(node.place(), node.text().substring(1))
                    : node;
        }
        String name = parameter.group(1);
        Node value = given.get(name).get("value");
        Object plain = (value.isNull() ? declared.get(name).get("defaultValue") : value).plain();
        boolean secure = declared.get(name).get("type").text().equalsIgnoreCase("secureString");
        // An export leaves its secure parameters empty, to be given at deployment.
        boolean wanted = plain == null || (secure && plain.equals(""));
        return Node.of(node.place(), wanted ? Json.object("type", Credentials.VAULT, "secretName", name) : plain);
    }
}
