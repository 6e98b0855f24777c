package dev.firth.api;

import dev.firth.bridge.Reader;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.bridge.reverse.SyncTarget;
import dev.firth.copy.GivenSettings;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One sync, in the direction that its table calls for. */
record Sync(String table, GivenSettings<String> settings) {
    static final List<String> NAMES = List.of(
            "to",
            "at",
            "rebuild",
            "format-version",
            "mend",
            "reader",
            "check-footers",
            "keep-snapshots",
            "grace",
            "column-updates");

    private static final List<String> FOR_A_LOG = List.of("to", "at", "rebuild");

    SyncReport run(ObjectStore store, LongConsumer progress) {
        SyncTarget target = new SyncTarget(table, settings.one("to"));
        ReverseBridge bridge = target.reverse(store, settings.one("format-version") != null);
        if (bridge == null) {
            SyncOptions options = mirrorOptions();
            target.requireNoLogAtRoot(store);
            return target.mirror(store).reportingTo(progress).sync(options);
        }
        SyncTarget.requireNone(
                bridge,
                settings.given().keySet().stream()
                        .filter(name -> !FOR_A_LOG.contains(name))
                        .map(name -> "--" + name)
                        .toList());
        return bridge.reportingTo(progress).sync(settings.one("at"), settings.on("rebuild"));
    }

    /** A mirror remembers what is not given. */
    private SyncOptions mirrorOptions() {
        SyncOptions options =
                SyncTarget.at(SyncOptions.defaults(), settings.one("at")).rebuild(settings.on("rebuild"));
        Reader reader =
                settings.parsed("reader", name -> Reader.valueOf(name.toUpperCase(Locale.ROOT)), "pyiceberg or none");
        options = with(options, reader, SyncOptions::reader);
        options = with(options, settings.number("format-version"), SyncOptions::formatVersion);
        options = with(options, settings.number("keep-snapshots"), SyncOptions::keepSnapshots);
        options = with(options, settings.duration("grace"), SyncOptions::grace);
        options = with(options, settings.zone(Options.PARTITION_ZONE), SyncOptions::partitionZone);
        options = with(options, choice("mend"), SyncOptions::mend);
        options = with(options, choice("check-footers"), SyncOptions::checkFooters);
        return with(options, choice("column-updates"), SyncOptions::columnUpdates);
    }

    private @Nullable Boolean choice(String name) {
        return settings.one(name) == null ? null : (Boolean) settings.on(name);
    }

    private static <T> SyncOptions with(
            SyncOptions options, @Nullable T value, BiFunction<SyncOptions, T, SyncOptions> setter) {
        return value == null ? options : setter.apply(options, value);
    }
}
