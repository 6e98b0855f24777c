package dev.firth.copy.pipeline;

import dev.firth.rows.Connection;
import dev.firth.rows.Connections;
import dev.firth.rows.address.Place;
import dev.firth.rows.address.TableNames;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a run may reach, and how it runs. */
public final class RunOptions {
    final ObjectStore store;
    Function<String, @Nullable Connection> connections = name -> null;
    Function<String, @Nullable Secret> secrets = name -> null;

    @Nullable
    TableNames catalog;

    Consumer<Place> views = table -> {};

    Function<Connection, ObjectStore> stores = Connections::openStore;
    Runnable paths = () -> {};
    boolean laterParameters;

    Predicate<String> tableName = address -> false;
    Map<String, String> parameters = Map.of();
    Map<String, String> environment = Map.of();
    Listener listener = new Listener() {};
    int parallel = 2;
    boolean dryRun;

    /** Is told of a run's progress, from any thread, and of no secret. */
    public interface Listener {
        default void started(String step) {}

        /** How many rows the step has read so far. */
        default void progress(String step, long rows) {}

        default void retrying(String step, Failure failure, Duration pause) {}

        default void ended(StepReport step) {}
    }

    /** The store is for addresses that name no connection, and stays open. */
    public RunOptions(ObjectStore store) {
        this.store = store;
    }

    /** By name, with null for one that does not exist. */
    public RunOptions connections(Function<String, @Nullable Connection> byName) {
        connections = byName;
        return this;
    }

    /** By name, with null for one that does not exist. */
    public RunOptions secrets(Function<String, @Nullable Secret> byName) {
        secrets = byName;
        return this;
    }

    /** Lets addresses be a catalog's names. The test tells those from relative paths by their shape. */
    public RunOptions catalog(TableNames names, Predicate<String> isName) {
        catalog = names;
        tableName = isName;
        return this;
    }

    /** See {@link dev.firth.rows.address.Tables#refreshing}. */
    public RunOptions refreshing(Consumer<Place> mirror) {
        views = mirror;
        return this;
    }

    /** See {@link dev.firth.rows.address.Tables#openingWith}. */
    public RunOptions openingWith(Function<Connection, ObjectStore> opener) {
        stores = opener;
        return this;
    }

    /** Is run for each path or URI in a definition that is in no file, and may refuse it. */
    public RunOptions guardingPaths(Runnable guard) {
        paths = guard;
        return this;
    }

    /** For a check alone: a parameter with no value is then no fault, since a run may yet give it one. */
    public RunOptions awaitingParameters() {
        laterParameters = true;
        return this;
    }

    /** As text. An array or an object is JSON. */
    public RunOptions parameters(Map<String, String> values) {
        parameters = new TreeMap<>(values);
        return this;
    }

    /** The variables from which linked services take their proxy. */
    public RunOptions environment(Map<String, String> variables) {
        environment = variables;
        return this;
    }

    /** How many steps may read or write rows at one time. */
    public RunOptions parallel(int steps) {
        if (steps < 1) {
            throw new FirthException(ErrorCode.USAGE, "--parallel is " + steps, "Give 1 or more");
        }
        parallel = steps;
        return this;
    }

    /** Only checks and plans. */
    public RunOptions dryRun(boolean on) {
        dryRun = on;
        return this;
    }

    /** All that a run may reach. The caller closes them. */
    public Tables tables() {
        return tables(connections);
    }

    Tables tables(Function<String, @Nullable Connection> byName) {
        Tables tables = new Tables(store, name -> {
            Connection found = byName.apply(name);
            if (found == null) {
                throw new FirthException(
                        ErrorCode.INVALID_CONNECTION,
                        "There is no connection " + name,
                        "Define it in connections.yaml");
            }
            return found;
        });
        tables.refreshing(views).openingWith(stores);
        return catalog == null ? tables : tables.knowing(catalog);
    }

    public RunOptions reportingTo(Listener progress) {
        listener = progress;
        return this;
    }
}
