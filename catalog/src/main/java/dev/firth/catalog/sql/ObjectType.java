package dev.firth.catalog.sql;

import java.util.List;
import java.util.Locale;

/** What a statement is about. */
public enum ObjectType {
    DATABASE("DATABASE"),
    SCHEMA("SCHEMA"),
    TABLE("TABLE|ICEBERG TABLE"),
    VIEW("VIEW"),
    VOLUME("EXTERNAL VOLUME|VOLUME"),
    INTEGRATION("CATALOG INTEGRATION|INTEGRATION"),
    CONNECTION("CONNECTION"),
    MAPPING("MAPPING"),
    PIPELINE("PIPELINE"),
    USER("USER|PRINCIPAL"),
    ROLE("ROLE");

    private final String spellings;

    ObjectType(String spellings) {
        this.spellings = spellings;
    }

    /** Whether its name may have several parts. */
    public boolean isInDatabase() {
        return this == SCHEMA || this == TABLE || this == VIEW;
    }

    public boolean isJob() {
        return this == MAPPING || this == PIPELINE;
    }

    /** As it starts a sentence. */
    public String noun() {
        return toString().charAt(0) + toString().substring(1).toLowerCase(Locale.ROOT);
    }

    /** As a statement spells it. */
    @Override
    public String toString() {
        return spellings().get(0);
    }

    List<String> spellings() {
        return List.of(spellings.split("\\|", -1));
    }
}
