package dev.firth.formats.delta;

/** An action that breaks the protocol. Whoever reads the file adds its name and version. */
final class MalformedAction extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String problem;

    MalformedAction(String problem) {
        super(problem);
        this.problem = problem;
    }

    String problem() {
        return problem;
    }
}
