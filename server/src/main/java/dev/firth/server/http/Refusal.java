package dev.firth.server.http;

/** A request that is turned down for what it is as HTTP, before any table is looked at. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;
    /** As Iceberg's clients know it. */
    final String type;

    public Refusal(int status, String type, String message) {
        super(message, null, false, false);
        this.status = status;
        this.type = type;
    }

    public static Refusal badRequest(String message) {
        return new Refusal(400, "BadRequestException", message);
    }
}
