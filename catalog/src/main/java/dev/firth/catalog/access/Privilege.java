package dev.firth.catalog.access;

import dev.firth.catalog.sql.ObjectType;
import java.util.EnumSet;
import java.util.Set;

/** What may be granted. One that is held on a database or a schema holds for all inside it, but for {@code USAGE}. */
public enum Privilege {
    USAGE,
    SELECT,
    INSERT,
    UPDATE,
    DELETE,
    OPERATE,
    CREATE_SCHEMA,
    CREATE_TABLE,
    CREATE_VIEW,
    OWNERSHIP;

    /** What a commit needs, since it may do any of them. */
    public static Set<Privilege> write() {
        return EnumSet.of(INSERT, UPDATE, DELETE);
    }

    /** Those that mean something on a type. */
    public static Set<Privilege> on(ObjectType type) {
        return switch (type) {
            case DATABASE, SCHEMA -> EnumSet.allOf(Privilege.class);
            case TABLE -> EnumSet.of(SELECT, INSERT, UPDATE, DELETE, OPERATE, OWNERSHIP);
            case VIEW -> EnumSet.of(SELECT, OWNERSHIP);
            case VOLUME, INTEGRATION, CONNECTION, ROLE -> EnumSet.of(USAGE);
            case MAPPING -> EnumSet.of(SELECT, OPERATE, OWNERSHIP);
            case PIPELINE -> EnumSet.of(SELECT, OPERATE);
            case USER -> EnumSet.noneOf(Privilege.class);
        };
    }

    public static Privilege toCreate(ObjectType type) {
        return type == ObjectType.SCHEMA ? CREATE_SCHEMA : type == ObjectType.VIEW ? CREATE_VIEW : CREATE_TABLE;
    }

    @Override
    public String toString() {
        return name().replace('_', ' ');
    }
}
