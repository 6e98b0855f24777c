package dev.firth.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** The process's entry. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // The launcher sets the property, because Java can tell a terminal only on stdin and stdout.
        Console console = new Console(
                writer(FileDescriptor.out), writer(FileDescriptor.err), Boolean.getBoolean("firth.terminal"));
        System.exit(Firth.run(arguments, console, System.getenv()));
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(new FileOutputStream(descriptor), false, StandardCharsets.UTF_8);
    }
}
