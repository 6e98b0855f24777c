package dev.firth.catalog;

import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.access.Accounts;
import dev.firth.catalog.access.Audit;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.jobs.Jobs;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Store;
import dev.firth.catalog.store.Trail;
import dev.firth.overlay.Overlay;
import dev.firth.query.Queries;
import dev.firth.rows.Connection;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that one store defines. Safe for many threads. */
public final class Catalog implements AutoCloseable {
    /** The database that every store has. */
    public static final String DATABASE = "firth";

    private final Store store;
    private final Settings settings;
    private final Vault vault;
    private final Origins origins;
    private final Followers followers;
    private final Ledger ledger;
    private final Overview overview;
    private final Absorber absorber;
    private final Audit audit;
    private final Lookups lookups;
    private final Queries queries;
    private final Entry home;
    private final Jobs jobs;
    private final Poller poller = new Poller();
    private final Discoveries discoveries = new Discoveries(this);

    /**
     * What a process brings to the store.
     *
     * @param warehouse where native tables go if no volume is named, and the mirrors of read-only local volumes
     * @param key encrypts the secrets in the store, and is asked for only when there is one
     * @param environment for references to variables
     */
    public record Settings(
            Location warehouse,
            Supplier<Secret> key,
            Map<String, String> environment,
            Queries.Limits limits,
            Overlay overlay) {
        @Override
        public String toString() {
            return "Settings of " + warehouse;
        }
    }

    /** Closing this leaves the store and {@code files}, the process's own storage, open. */
    public Catalog(Store store, ObjectStore files, Settings settings) {
        this.store = store;
        this.settings = settings;
        this.home = store.write(entries -> {
            Entry entry = entries.find(Entry.ROOT, Entry.Kind.DATABASE, DATABASE);
            if (entry == null) {
                entry = Entry.create(Entry.ROOT, Entry.Kind.DATABASE, DATABASE, Map.of());
                entries.insert(entry);
                Accounts.found(entries);
            }
            return entry;
        });
        this.vault = new Vault(settings.key, settings.environment);
        this.origins = new Origins(store, files, new Volumes(files, vault), new Remotes(vault), new MetadataCache());
        this.absorber = new Absorber(settings.overlay, origins.cache());
        this.ledger = new Ledger(store);
        this.overview = new Overview(this);
        this.followers = new Followers(ledger, origins, discoveries, absorber);
        this.audit = new Audit(store);
        this.lookups = new Lookups(store);
        this.queries = new Queries(settings.limits);
        this.jobs = new Jobs(this, store, vault);
    }

    /**
     * Starts to poll, and to name the lakes' tables in {@link #DATABASE}. It searches each lake once before it returns.
     *
     * @param sync how the lakes' tables are mirrored
     * @param interval how often a lake is searched, and each of its tables looked at
     */
    public void serve(List<Lake> lakes, SyncOptions sync, Duration interval) {
        Tree tree = new Tree(home, Principal.ADMIN);
        followers.serve(
                lakes.stream().map(lake -> new ServedLake(lake, store, tree)).toList(), sync, interval, poller);
        poller.tick(Duration.ofSeconds(1), audit::flush);
        poller.tick(Duration.ofSeconds(1), ledger::flush);
        absorber.start(poller);
        // So that the first list is as quick as any.
        overview.tables(Principal.ADMIN);
    }

    /** Null if the principal sees none of this name. A name that matches none exactly is taken as an unquoted one. */
    public @Nullable Database database(String name, Principal principal) {
        Entry entry = name.equals(DATABASE)
                ? home
                : store.find(entries -> {
                    Entry found = entries.findTop(Entry.Kind.DATABASE, name);
                    // Clients that name no warehouse start in the first database, which may look empty to them.
                    return found == null || isHome(found) || Rights.sees(entries, principal, Trail.of(found))
                            ? found
                            : null;
                });
        return entry == null ? null : new Database(this, new Tree(entry, principal));
    }

    /** Statements run in a session, which starts in {@link #DATABASE}. {@code source} is for the audit log. */
    public SqlSession session(Principal principal, String source) {
        return new SqlSession(this, principal, source);
    }

    /** {@code source} is for the audit log. */
    public Commands commands(Principal principal, String source) {
        return new Commands(this, principal, source);
    }

    /** A connection that a statement made, with its secrets, or null if there is none of this name. */
    public @Nullable Connection connection(String name) {
        Entry entry = store.find(entries -> entries.findTop(Entry.Kind.CONNECTION, name));
        return entry == null ? null : new ConnectionRules(vault).open(entry);
    }

    public Accounts accounts() {
        return new Accounts(store);
    }

    public Jobs jobs() {
        return jobs;
    }

    public Audit audit() {
        return audit;
    }

    public Overview overview() {
        return overview;
    }

    @Override
    public void close() {
        jobs.close();
        poller.close();
        queries.close();
        followers.close();
        ledger.flush();
        audit.flush();
        origins.remotes().close();
        origins.volumes().close();
    }

    boolean isHome(Entry database) {
        return database.id().equals(home.id());
    }

    Store store() {
        return store;
    }

    Location warehouse() {
        return settings.warehouse;
    }

    Vault vault() {
        return vault;
    }

    Origins origins() {
        return origins;
    }

    Lookups lookups() {
        return lookups;
    }

    Discoveries discoveries() {
        return discoveries;
    }

    Followers followers() {
        return followers;
    }

    Ledger ledger() {
        return ledger;
    }

    Absorber absorber() {
        return absorber;
    }

    Queries queries() {
        return queries;
    }
}
