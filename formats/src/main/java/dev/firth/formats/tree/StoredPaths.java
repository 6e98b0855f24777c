package dev.firth.formats.tree;

import dev.firth.formats.UriPaths;
import dev.firth.storage.Location;

/** Locations as a dialect stores them. Whatever lies below the table is relative, so that the table can be moved. */
record StoredPaths(Location table, Dialect dialect) {
    String store(Location location) {
        if (!location.isWithin(table) || location.equals(table)) {
            return location.toString();
        }
        String relative = location.below(table);
        // A colon in the first name would pass for a scheme.
        int colon = relative.indexOf(':');
        return colon >= 0 && relative.lastIndexOf('/', colon) < 0 ? location.toString() : relative;
    }

    String storeData(Location location) {
        return dialect == Dialect.DELTA_SPARK ? UriPaths.encode(store(location), "/=:@") : store(location);
    }

    String storeVector(Location location) {
        return dialect == Dialect.DELTA_SPARK ? location.toString() : store(location);
    }

    Location resolve(String path) {
        Location location = Location.hasScheme(path)
                ? Location.parse(path)
                : path.startsWith("/") ? new Location(table.scheme(), table.authority(), path) : table.resolve(path);
        if (location.isLocal() && !table.isLocal()) {
            throw TreeErrors.localFile(table, location);
        }
        return location;
    }

    Location resolveData(String path) {
        String literal = dialect == Dialect.DELTA_SPARK ? UriPaths.decode(path) : path;
        if (literal == null) {
            throw TreeErrors.corrupt(table, "has the path " + path + ", which is not a valid URI");
        }
        return resolve(literal);
    }
}
