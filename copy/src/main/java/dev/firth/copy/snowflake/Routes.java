package dev.firth.copy.snowflake;

import static java.util.Objects.requireNonNull;

import dev.firth.copy.Shortcut;
import dev.firth.rows.address.Place;
import dev.firth.rows.address.Tables;
import dev.firth.rows.jdbc.SnowflakeFolder;
import dev.firth.rows.jdbc.SnowflakeOptions;
import dev.firth.rows.jdbc.SnowflakeSink;
import dev.firth.rows.jdbc.SnowflakeSource;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Chooses between a direct and a staged copy. */
public final class Routes {
    private static final String DIRECT = "direct";
    private static final String STAGED = "staged";

    private Routes() {}

    /** Asked once for each copy, before any row is read. It writes nothing. */
    public static Shortcut.Choice choose(Shortcut.Request request) {
        SnowflakeSink sink = request.sink() instanceof SnowflakeSink snowflake ? snowflake : null;
        SnowflakeSource source = request.source() instanceof SnowflakeSource snowflake ? snowflake : null;
        Map<String, String> settings =
                new TreeMap<>(sink == null ? Map.of() : request.writeOptions().settings());
        settings.putAll(request.settings());
        if (sink == null && source == null) {
            if (!settings.isEmpty()) {
                throw usage(
                        "Neither side is Snowflake, so " + String.join(", ", settings.keySet()) + " cannot apply",
                        "Leave out --snowflake");
            }
            return Shortcut.Choice.STREAMED;
        }
        SnowflakeOptions options = SnowflakeOptions.parse(settings);
        if (options.offline() && sink == null) {
            throw usage("Firth has to connect to learn a source's columns", "Leave out --snowflake offline=true");
        }
        try {
            Obstacle.unless(!STAGED.equals(options.route()), "the setting route says so");
            Obstacle.ifAny(request.obstacle());
            Obstacle.unless(sink == null || source == null, "both sides are tables");
            Obstacle.unless(request.load().stream() == null, "the sink keeps a cursor for this source");
            return new Shortcut.Choice(
                    DIRECT,
                    List.of(),
                    sink != null
                            ? DirectLoad.plan(request, sink, options)
                            : DirectUnload.plan(request, requireNonNull(source), options));
        } catch (Obstacle obstacle) {
            if (DIRECT.equals(options.route())) {
                throw usage(
                        "The copy cannot be direct, because " + obstacle.getMessage(),
                        "Change that, or leave out --snowflake route=direct");
            }
            List<String> steps = new ArrayList<>(List.of("The copy is not direct, because " + obstacle.getMessage()));
            String route = stage(request, source, sink, options, steps);
            return new Shortcut.Choice(route, steps, null);
        }
    }

    /** Tells each Snowflake side where its files go, and returns the route. */
    private static String stage(
            Shortcut.Request request,
            @Nullable SnowflakeSource source,
            @Nullable SnowflakeSink sink,
            SnowflakeOptions options,
            List<String> steps) {
        SnowflakeFolder folder = options.staging() == null ? null : folder(request.tables(), options.staging());
        if (options.staging() != null && folder == null) {
            throw usage("The staging place " + options.staging() + " is a database", "Give a folder in a bucket");
        }
        String unreachable = null;
        if (sink != null && folder != null) {
            sink.stageIn(folder);
            unreachable = sink.obstacle(folder);
        }
        String unstaged = source == null ? null : source.obstacle();
        if (unstaged != null) {
            steps.add("The rows come as a result set, because " + unstaged);
        } else if (source != null) {
            // Between two tables, the settings are the sink's.
            SnowflakeOptions own = sink == null ? options : SnowflakeOptions.parse(Map.of());
            SnowflakeFolder place = sink == null ? folder : null;
            unreachable = place == null ? unreachable : source.obstacle(own, place);
            if (request.incremental()) {
                steps.add("A first run unloads as below, and a later one only what has changed");
            }
            steps.addAll(source.stage(own, place, request.wanted(), request.filter()));
        }
        if (unreachable != null) {
            steps.add("The files go to an internal stage, because " + unreachable);
        }
        return sink == null && unstaged != null ? Shortcut.Choice.STREAMED.route() : STAGED;
    }

    /** Null for a database. */
    static @Nullable SnowflakeFolder folder(Tables tables, String address) {
        Place place = tables.place(address);
        return place == null ? null : new SnowflakeFolder(place.store(), place.location());
    }

    private static FirthException usage(String problem, String hint) {
        return new FirthException(ErrorCode.USAGE, problem, hint);
    }
}
