package dev.firth.catalog;

import dev.firth.catalog.sql.Statement;
import dev.firth.query.Rows;

/** The statements that every type of object has. */
interface ObjectStatements {
    Rows create(Statement.Create create);

    Rows alter(Statement.Alter alter);

    Rows drop(Statement.Drop drop);

    Rows describe(Statement.Target target);
}
