package dev.firth.formats.iceberg;

/** What a manifest lists. */
public enum Content {
    DATA(0, "data"),
    DELETES(1, "deletes");

    final int code;
    final String label;

    Content(int code, String label) {
        this.code = code;
        this.label = label;
    }
}
