package dev.firth.catalog;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Parser;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.query.Name;
import dev.firth.query.Scope;
import dev.firth.query.syntax.Token;
import dev.firth.rows.address.TableNames;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Lets an address be a name such as {@code db.schema.table}, under one principal's grants. Safe for many threads. */
public final class CatalogNames implements TableNames {
    private static final Pattern DOTTED =
            Pattern.compile("(?s)(\"[^\"]*+\"|[^\"./:*])++(\\.(\"[^\"]*+\"|[^\"./:*])++){2,}+");

    private final Catalog catalog;
    private final Principal principal;
    private final String source;

    /** @param source where the caller is, for the audit log */
    public CatalogNames(Catalog catalog, Principal principal, String source) {
        this.catalog = catalog;
        this.principal = principal;
        this.source = source;
    }

    /** By its form alone. It is a table's name only if its first part is a database. */
    public static boolean mayBeName(String address) {
        return DOTTED.matcher(address).matches();
    }

    /** The same for a sink, which may not exist yet: {@code a.b.csv} is a file, and {@code a.b."csv"} a table. */
    public static boolean mayNameSink(String address) {
        return mayBeName(address) && !Tables.isFileName(address);
    }

    /** A table's present metadata file, with a store that reaches its files. */
    public record Found(Location metadata, ObjectStore files) {}

    @Override
    public String resolve(String address, Tables tables) {
        Scope.Table table = current(address);
        return table == null ? address : tables.bind(table.metadata(), table.files());
    }

    /**
     * Null if the address is no name in the catalog. The store reaches only the table's folders, even for an
     * administrator: others will see the rows, and a table's writer can list any file in a manifest.
     */
    public @Nullable Found findConfined(String address) {
        Scope.Table table = current(address);
        return table == null
                ? null
                : new Found(
                        table.metadata(),
                        TableFolders.confine(table.files(), TableFolders.of(table.state(), table.metadata())));
    }

    private Scope.@Nullable Table current(String address) {
        Statement.Target target = mayBeName(address) ? target(address) : null;
        if (target == null) {
            return null;
        }
        List<String> stale = new CopyOnWriteArrayList<>();
        Resolver names = new Resolver(principal.heardBy(stale::add), SqlSession.Place.START);
        Scope.Table table = new QueryScope(catalog, names, target.at()).table(target.name());
        if (!stale.isEmpty()) {
            // A proof about a state that may be old is no proof, and a copy of it would pass for current.
            throw new FirthException(ErrorCode.CATALOG_FAILED, stale.get(0), "Run again once its catalog answers");
        }
        return table;
    }

    @Override
    public @Nullable Sink sink(String address, WriteOptions options) {
        CatalogSink sink = findSink(address, options.format());
        return sink == null ? null : sink.open(options);
    }

    /** Null if the address is no name in the catalog. */
    public @Nullable CatalogSink findSink(String address, @Nullable String format) {
        Statement.Target target = mayNameSink(address) ? target(address) : null;
        if (target == null) {
            return null;
        } else if (format != null && !format.equals("iceberg")) {
            throw new FirthException(
                    ErrorCode.WRONG_FORMAT,
                    address + " names a table of the catalog, and cannot be written as " + format,
                    "Leave the format out, or write ./" + address + " for a folder of that name");
        }
        Resolver names = new Resolver(principal, SqlSession.Place.START);
        Resolver.Located located = catalog.store().read(entries -> names.locate(entries, target));
        return new CatalogPointer(catalog, located, Name.join(target.name()), source).sink();
    }

    /** A table as a reader would load it, which may be the last state that was seen. */
    public TableMetadata state(String name) {
        Statement.Target target = parse(name);
        return new QueryScope(catalog, new Resolver(principal, SqlSession.Place.START), target.at())
                .table(target.name())
                .state();
    }

    /** Null if the address names no table of the catalog. Grants do not count. */
    public static @Nullable String tableId(Entries entries, String address) throws SQLException {
        Statement.Target target = mayBeName(address) ? parse(address) : null;
        try {
            Trail table = target != null && hasDatabase(entries, target)
                    ? new Resolver(Principal.ADMIN, SqlSession.Place.START).find(entries, target)
                    : null;
            return table == null ? null : table.last().id();
        } catch (FirthException noName) {
            return null;
        }
    }

    /** The type of a connection that a statement made. Null if there is none that the principal may use. */
    public @Nullable String connectionType(String name) {
        return catalog.store().find(entries -> {
            Entry entry = entries.findTop(Entry.Kind.CONNECTION, name);
            return entry != null
                            && Rights.held(entries, principal, Trail.of(entry)).contains(Privilege.USAGE)
                    ? entry.required(StoredSettings.PLAIN + "type")
                    : null;
        });
    }

    /** Null if there is no such database. */
    private Statement.@Nullable Target target(String address) {
        Statement.Target target = parse(address);
        return catalog.store().read(entries -> hasDatabase(entries, target)) ? target : null;
    }

    private static Statement.Target parse(String address) {
        return Parser.target(ObjectType.TABLE, address, new Token(Token.Kind.STRING, address, 1, 1));
    }

    private static boolean hasDatabase(Entries entries, Statement.Target table) throws SQLException {
        return table.name().size() >= 3
                && entries.find(Entry.ROOT, Entry.Kind.DATABASE, table.name().get(0)) != null;
    }
}
