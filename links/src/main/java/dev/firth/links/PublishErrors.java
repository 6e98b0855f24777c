package dev.firth.links;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import org.apache.iceberg.catalog.TableIdentifier;

/** Why a mirror was not published. */
final class PublishErrors {
    private PublishErrors() {}

    static FirthException taken(TableIdentifier name) {
        return new FirthException(
                ErrorCode.ALREADY_EXISTS,
                "The catalog's " + name + " is not this mirror, so it was left as it is",
                "Publish under another name, or drop that table in its catalog");
    }

    static FirthException writtenTo(TableIdentifier name) {
        return new FirthException(
                ErrorCode.ALREADY_EXISTS,
                "An engine has committed rows to the catalog's " + name + ", which publishing would lose",
                "Write to the Delta table only. To publish anyway, drop the catalog's table without purging it");
    }

    static FirthException ahead(TableIdentifier name, String mirror) {
        return new FirthException(
                ErrorCode.ALREADY_EXISTS,
                "The catalog's " + name + " shows a later version of this table, from the mirror at " + mirror,
                "Sync this mirror to the newest version, or publish it under another name");
    }

    static FirthException contended(TableIdentifier name) {
        return new FirthException(
                ErrorCode.PUBLISH_CONTENDED,
                "The catalog's " + name + " kept changing while the mirror was being published",
                "Run again");
    }

    static FirthException noMirror(Location folder) {
        return new FirthException(
                ErrorCode.NOT_A_MIRROR, folder + " holds no mirror to publish", "Run firth sync first");
    }
}
