package dev.firth.storage;

import dev.firth.storage.Location.Scheme;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All settings of a run. The strongest is a bucket's own section, then pairs, the rest of the file, the environment. */
final class Settings {
    private final List<SettingsLayer> common;
    private final Map<Location, SettingsLayer> sections;
    private final Map<String, String> environment;

    /** Whether the environment's variables count as settings. */
    private final boolean ambient;

    /** A borrower's settings, above all others. */
    private final @Nullable SettingsLayer top;

    private Settings(
            List<SettingsLayer> common,
            Map<Location, SettingsLayer> sections,
            Map<String, String> environment,
            boolean ambient,
            @Nullable SettingsLayer top) {
        this.top = top;
        this.ambient = ambient;
        this.common = common;
        this.sections = sections;
        this.environment = environment;
    }

    /** Checks all that was written for Firth. The environment serves other programs too, and is checked on use. */
    static Settings parse(List<String> pairs, @Nullable Path file, Map<String, String> environment) {
        return of(pairs, file == null ? null : SettingsFile.read(file), environment);
    }

    static Settings of(List<String> pairs, @Nullable SettingsFile file, Map<String, String> environment) {
        List<SettingsLayer> common = new ArrayList<>();
        Map<Location, SettingsLayer> sections = Map.of();
        if (!pairs.isEmpty()) {
            SettingsLayer layer = new SettingsLayer("--storage");
            for (int i = 0; i < pairs.size(); i++) {
                String where = "--storage number " + (i + 1);
                layer.put(SettingsLayer.keyOf(pairs.get(i), where), SettingsLayer.valueOf(pairs.get(i)), where);
            }
            common.add(layer);
        }
        if (file != null) {
            common.add(file.common());
            sections = file.sections();
        }
        for (SettingsLayer layer : common) {
            for (Scheme scheme : Scheme.values()) {
                Credentials.declaredIn(layer, scheme);
            }
        }
        for (Map.Entry<Location, SettingsLayer> section : sections.entrySet()) {
            Scheme scheme = section.getKey().scheme();
            SettingsLayer layer = section.getValue();
            if (Credentials.declaredIn(layer, scheme) == null
                    && (layer.has(Setting.endpointOf(scheme)) || layer.has(Setting.S3_STS_ENDPOINT))) {
                throw SettingsErrors.endpointWithoutCredentials(layer.origin(), scheme);
            }
        }
        return new Settings(common, sections, environment, true, null);
    }

    /** Settings that stand alone, for the one bucket or local folder that holds the root. */
    static Settings forRoot(Location root, Map<String, Secret> values, String origin, Map<String, String> environment) {
        SettingsLayer layer = layerFor(root, values, origin);
        if (!root.isLocal() && Credentials.declaredIn(layer, root.scheme()) == null) {
            throw SettingsErrors.noOwnCredentials(origin, root.scheme());
        }
        return new Settings(List.of(layer), Map.of(), environment, false, null);
    }

    /** These settings beneath a borrower's, which may neither send their credentials elsewhere nor bring its own. */
    Settings beneath(Location root, Map<String, Secret> values, String origin) {
        SettingsLayer layer = layerFor(root, values, origin);
        for (Setting setting : Setting.values()) {
            if (setting.isEndpoint() && layer.has(setting)) {
                throw SettingsErrors.borrowedEndpoint(setting, origin);
            }
        }
        if (Credentials.declaredIn(layer, root.scheme()) != null) {
            throw SettingsErrors.borrowedCredentials(origin);
        }
        return new Settings(common, sections, environment, ambient, layer);
    }

    private static SettingsLayer layerFor(Location root, Map<String, Secret> values, String origin) {
        SettingsLayer layer = new SettingsLayer(origin);
        values.forEach((key, value) -> {
            Setting setting = Setting.named(key);
            if (setting == null) {
                throw SettingsErrors.unknownKey(key, origin);
            } else if (!setting.appliesTo(root.scheme())) {
                throw SettingsErrors.badValue(
                        setting, origin, "does not apply to " + root, "Remove it, or correct the root");
            } else if (layer.has(setting)) {
                throw SettingsErrors.badValue(setting, origin, "is set under two names", "Keep one");
            }
            layer.put(setting, value.reveal().strip(), origin);
        });
        return layer;
    }

    /** Puts one bucket's settings above the rest, of which it takes none that is meant for another server or role. */
    private static void cover(List<SettingsLayer> layers, SettingsLayer own) {
        Set<Setting> foreign = EnumSet.noneOf(Setting.class);
        if (own.has(Setting.S3_ENDPOINT) || "anonymous".equals(own.find(Setting.S3_CREDENTIALS))) {
            foreign.addAll(List.of(Setting.S3_ROLE_ARN, Setting.S3_EXTERNAL_ID, Setting.S3_STS_ENDPOINT));
        } else if (own.has(Setting.S3_ROLE_ARN)) {
            foreign.add(Setting.S3_EXTERNAL_ID);
        }
        layers.replaceAll(layer -> layer.without(foreign));
        layers.add(0, own);
    }

    /** Credentials come whole from the strongest layer that has any, so halves of two pairs never meet. */
    BucketSettings forBucket(Location root) {
        List<SettingsLayer> layers = new ArrayList<>(common);
        SettingsLayer section = sections.get(root);
        if (section != null) {
            cover(layers, section);
        }
        if (top != null) {
            cover(layers, top);
        }
        if (ambient) {
            layers.add(SettingsLayer.ofEnvironment(environment, root.scheme()));
        }
        for (int i = 0; i < layers.size(); i++) {
            SettingsLayer layer = layers.get(i);
            Credentials credentials = Credentials.declaredIn(layer, root.scheme());
            if (credentials != null) {
                if (root.scheme() == Scheme.AZURE && layer.has(Setting.ADLS_CONNECTION_STRING)) {
                    layers.add(i + 1, ConnectionString.expand(layer));
                }
                return new BucketSettings(root, layers, credentials, layer.origin(), environment);
            }
        }
        throw SettingsErrors.noCredentials(root);
    }
}
