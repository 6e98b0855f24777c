package dev.firth.cli;

import dev.firth.formats.iceberg.TableMetadataFile;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Properties;

/** The process's entry. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        skipSearches();
        if (arguments.length > 0 && (arguments[0].equals("sync") || arguments[0].equals("inspect"))) {
            Thread loader = new Thread(new Preload(), "firth-preload");
            loader.setDaemon(true);
            loader.start();
        }
        System.exit(Firth.run(arguments, console(), System.getenv()));
    }

    static Console console() {
        // The launcher sets the property, because Java can tell a terminal only on stdin and stdout.
        return new Console(
                writer(FileDescriptor.out), writer(FileDescriptor.err), Boolean.getBoolean("firth.terminal"));
    }

    /** A search of the class path opens every jar on it, which takes a tenth of a small sync. */
    private static void skipSearches() {
        Properties properties = System.getProperties();
        properties.putIfAbsent("picocli.disable.closures", "true");
        properties.putIfAbsent("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        properties.putIfAbsent("slf4j.provider", "org.slf4j.nop.NOPServiceProvider");
        properties.putIfAbsent("slf4j.internal.verbosity", "WARN");
    }

    /** Starts Iceberg's JSON layer on the second core while the first parses the flags. */
    private static final class Preload implements Runnable {
        @Override
        public void run() {
            TableMetadataFile.preload();
        }
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(new FileOutputStream(descriptor), false, StandardCharsets.UTF_8);
    }
}
