package dev.firth.catalog;

import dev.firth.catalog.sql.Options;
import dev.firth.formats.Json;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A catalog integration: which format its tables have, and how often they are polled. */
final class IntegrationRules implements Rules {
    private static final String SOURCE = "catalog-source";
    private static final String INTERVAL = "REFRESH_INTERVAL_SECONDS";

    @Override
    public List<String> keys() {
        return List.of("CATALOG_SOURCE", "TABLE_FORMAT", "ENABLED", INTERVAL);
    }

    @Override
    public List<String> mutableKeys() {
        return List.of("ENABLED", INTERVAL);
    }

    @Override
    public Entry create(Entries entries, Entry blank, Options options) throws SQLException {
        Entry usual = blank.with(SOURCE, options.choice("CATALOG_SOURCE", "OBJECT_STORE"))
                .with(Definition.FORMAT, options.choice("TABLE_FORMAT", "DELTA", "ICEBERG"))
                .with(Definition.ENABLED, "true")
                .with(Definition.INTERVAL, Integer.toString(Definition.USUAL_INTERVAL));
        return Rules.super.create(entries, usual, options);
    }

    @Override
    public Entry assign(Entries entries, Entry entry, Options options) {
        Entry changed = Rules.withTruth(entry, Definition.ENABLED, options, "ENABLED");
        return options.has(INTERVAL)
                ? changed.with(Definition.INTERVAL, Long.toString(options.number(INTERVAL, 1, 86_400)))
                : changed;
    }

    @Override
    public List<String> columns() {
        return List.of("catalog_source", "table_format", "enabled", "refresh_interval_seconds");
    }

    @Override
    public Map<String, @Nullable Object> describe(Entries entries, Entry entry) {
        return Json.object(
                "catalog_source", entry.required(SOURCE),
                "table_format", entry.required(Definition.FORMAT),
                "enabled", entry.is(Definition.ENABLED),
                "refresh_interval_seconds", Long.valueOf(entry.required(Definition.INTERVAL)));
    }
}
