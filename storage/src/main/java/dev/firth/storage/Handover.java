package dev.firth.storage;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Storage#open} is given, for a process on another machine.
 *
 * @param fileText that of the file of settings, if there is one
 * @param variables those of the environment that are settings, and no others
 */
public record Handover(
        List<Secret> pairs, String fileName, @Nullable Secret fileText, Map<String, Secret> variables) {
    public static Handover of(List<String> pairs, @Nullable Path file, Map<String, String> environment) {
        Map<String, Secret> variables = new TreeMap<>();
        for (Setting setting : Setting.values()) {
            for (String name : setting.variables()) {
                variables.put(name, new Secret(environment.getOrDefault(name, "")));
            }
        }
        return new Handover(
                pairs.stream().map(Secret::new).toList(),
                String.valueOf(file),
                file == null ? null : new Secret(SettingsFile.decode(file)),
                variables);
    }

    /** The environment serves only a machine's own identity: its settings are replaced, also by those that are unset. */
    public ObjectStore open(Map<String, String> environment) {
        Map<String, String> merged = new HashMap<>(environment);
        variables.forEach((name, value) -> merged.put(name, value.reveal()));
        return new RoutingStore(Settings.of(
                pairs.stream().map(Secret::reveal).toList(),
                fileText == null ? null : SettingsFile.parse(fileName, fileText.reveal()),
                merged));
    }
}
