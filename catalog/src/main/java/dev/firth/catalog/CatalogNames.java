package dev.firth.catalog;

import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Parser;
import dev.firth.catalog.sql.Statement;
import dev.firth.query.Name;
import dev.firth.query.Scope;
import dev.firth.query.syntax.Token;
import dev.firth.rows.address.TableNames;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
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

    @Override
    public String resolve(String address, Tables tables) {
        Statement.Target target = mayBeName(address) ? target(address) : null;
        if (target == null) {
            return address;
        }
        List<String> stale = new CopyOnWriteArrayList<>();
        Resolver names = new Resolver(principal.heardBy(stale::add), SqlSession.Place.START);
        Scope.Table table = new QueryScope(catalog, names, target.at()).table(target.name());
        if (!stale.isEmpty()) {
            // A proof about a state that may be old is no proof, and a copy of it would pass for current.
            throw new FirthException(ErrorCode.CATALOG_FAILED, stale.get(0), "Run again once its catalog answers");
        }
        return tables.bind(table.metadata(), table.files());
    }

    @Override
    public @Nullable Sink sink(String address, WriteOptions options) {
        Statement.Target target = mayNameSink(address) ? target(address) : null;
        if (target == null) {
            return null;
        } else if (options.format() != null && !options.format().equals("iceberg")) {
            throw new FirthException(
                    ErrorCode.WRONG_FORMAT,
                    address + " names a table of the catalog, and cannot be written as " + options.format(),
                    "Leave the format out, or write ./" + address + " for a folder of that name");
        }
        Resolver names = new Resolver(principal, SqlSession.Place.START);
        Resolver.Located located = catalog.store().read(entries -> names.locate(entries, target));
        return new CatalogPointer(catalog, located, Name.join(target.name()), source).sink(options);
    }

    /** Null if there is no such database. */
    private Statement.@Nullable Target target(String address) {
        Statement.Target target = Parser.target(ObjectType.TABLE, address, new Token(Token.Kind.STRING, address, 1, 1));
        List<Name> parts = target.name();
        boolean known = parts.size() >= 3
                && catalog.store().find(entries -> entries.find(Entry.ROOT, Entry.Kind.DATABASE, parts.get(0))) != null;
        return known ? target : null;
    }
}
