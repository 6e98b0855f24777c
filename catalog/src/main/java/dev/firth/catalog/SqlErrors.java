package dev.firth.catalog;

import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Trail;
import dev.firth.query.Name;
import dev.firth.query.Rows;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;

/** The errors of statements, and what they say when they succeed. */
final class SqlErrors {
    private SqlErrors() {}

    /** Any failure as a statement's, with the statement's place unless it has one. */
    static FirthException of(RuntimeException failure, Token start) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof NoSuchTableException || failure instanceof NoSuchNamespaceException) {
            return start.error(ErrorCode.NO_SUCH_OBJECT, message, "Check the name and your grants");
        } else if (failure instanceof NotFoundException) {
            return start.error(ErrorCode.MISSING_FILE, message, "Restore the file, or drop the table");
        } else if (failure instanceof AlreadyExistsException) {
            return start.error(ErrorCode.ALREADY_EXISTS, message, "Choose another name");
        } else if (failure instanceof ForbiddenException) {
            return start.error(ErrorCode.READ_ONLY, message, "A lake's table has its folder's name");
        }
        FirthException known = FirthException.of(failure);
        if (known.fields().containsKey("line") || (!start.isInScript() && known.code() != ErrorCode.INTERNAL)) {
            return known;
        }
        FirthException placed = start.error(known.code(), known.getMessage(), known.hint());
        placed.addSuppressed(failure);
        return placed;
    }

    /** {@code similar} is a name that differs only in case, or empty. */
    static FirthException missing(Statement.Target target, String similar) {
        return target.at()
                .error(
                        ErrorCode.NO_SUCH_OBJECT,
                        target + " does not exist or is not granted",
                        similar.isEmpty()
                                ? whereToLook(target)
                                : "For the name in that case, write " + Name.of(similar));
    }

    private static String whereToLook(Statement.Target target) {
        return target.type() == ObjectType.TABLE
                ? "SHOW TABLES IN ACCOUNT lists those there are. Write DATABASE.SCHEMA.TABLE, or USE its schema first"
                : "SHOW " + target.type() + "S lists those there are";
    }

    static FirthException exists(Statement.Target target) {
        return target.at()
                .error(ErrorCode.ALREADY_EXISTS, target + " already exists", "Choose another name, or drop that one");
    }

    static FirthException inUse(Statement.Target target, Trail user, String wayOut) {
        return target.at()
                .error(ErrorCode.IN_USE, target + " is needed by " + user.last().kind().type + " " + user, wayOut);
    }

    static FirthException refused(Statement.Target target, String problem, String hint) {
        return target.at().error(ErrorCode.USAGE, target + " " + problem, hint);
    }

    static FirthException raced(Statement.Target target) {
        return target.at()
                .error(ErrorCode.PUBLISH_CONTENDED, "Another statement changed " + target + " first", "Try again");
    }

    static Rows created(Statement.Target target) {
        return Results.status(target + " successfully created.");
    }

    static Rows dropped(Statement.Target target) {
        return Results.status(target + " successfully dropped.");
    }

    static Rows altered() {
        return Results.status("Statement executed successfully.");
    }

    /** The result of a {@code CREATE} whose name is taken and which does not replace. */
    static Rows kept(Statement.Create create) {
        if (!create.ifAbsent()) {
            throw exists(create.target());
        }
        return Results.status(create.target() + " already exists, statement succeeded.");
    }

    static Rows absent(Statement.Target target) {
        return Results.status(target + " does not exist, statement succeeded.");
    }
}
