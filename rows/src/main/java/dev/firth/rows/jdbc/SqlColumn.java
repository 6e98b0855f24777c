package dev.firth.rows.jdbc;

import dev.firth.rows.Column;

/** A column or a field, by the name that the engine has for it. */
record SqlColumn(String name, SqlType type) {
    Column column() {
        return new Column(name, type.type());
    }
}
