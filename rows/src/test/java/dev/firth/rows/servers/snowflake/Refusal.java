package dev.firth.rows.servers.snowflake;

/** An error with the code and state that Snowflake gives it. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int code;
    final String state;

    Refusal(int code, String state, String message) {
        super(message);
        this.code = code;
        this.state = state;
    }

    static Refusal syntax(String problem) {
        return new Refusal(1003, "42000", "SQL compilation error: " + problem);
    }
}
