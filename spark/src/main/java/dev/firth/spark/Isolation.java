package dev.firth.spark;

import dev.firth.rows.cluster.Transport;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Loads the jars that this one carries, apart from Spark's. They are unpacked once in each JVM, until it ends. */
final class Isolation extends URLClassLoader {
    private static final String LIBRARY = "lib/";
    private static final ClassLoader SPARK = Isolation.class.getClassLoader();

    private static @Nullable Isolation firth;

    static {
        registerAsParallelCapable();
    }

    private Isolation(List<URL> jars) {
        super("firth", jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    /** An instance of one of Firth's classes, as an interface that both sides know. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T> T create(String className) {
        return inFirth(() -> {
            try {
                return (T) firth().loadClass(className).getConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("This jar lacks Firth's own. Submit firth-spark-VERSION.jar", e);
            }
        });
    }

    /** Libraries on both sides look for their plug-ins through the thread's loader. */
    static <T> T inFirth(Supplier<T> code) {
        return with(firth(), code);
    }

    static <T> T inSpark(Supplier<T> code) {
        return with(SPARK, code);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        String shared = Transport.class.getName();
        return name.equals(shared) || name.startsWith(shared + "$")
                ? SPARK.loadClass(name)
                : super.loadClass(name, resolve);
    }

    private static <T> T with(ClassLoader loader, Supplier<T> code) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return code.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static synchronized Isolation firth() {
        if (firth == null) {
            try {
                firth = new Isolation(unpack());
            } catch (IOException | URISyntaxException e) {
                throw new IllegalStateException(
                        "Firth's jars could not be unpacked. Check the free space in " + scratch(), e);
            }
        }
        return firth;
    }

    /** Returns the class path, which leaves out the folders below. */
    private static List<URL> unpack() throws IOException, URISyntaxException {
        File own = new File(Isolation.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Path folder = Files.createTempDirectory(scratch(), "firth-spark-");
        folder.toFile().deleteOnExit();
        List<URL> classPath = new ArrayList<>();
        try (ZipFile jar = new ZipFile(own)) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().startsWith(LIBRARY) && !entry.isDirectory()) {
                    Path file = place(folder, entry.getName().substring(LIBRARY.length()));
                    try (InputStream in = jar.getInputStream(entry)) {
                        Files.copy(in, file);
                    }
                    if (folder.equals(file.getParent())) {
                        classPath.add(file.toUri().toURL());
                    }
                }
            }
        }
        return classPath;
    }

    /** Makes the file's folders. The JVM deletes in reverse order, so each goes after what it holds. */
    private static Path place(Path folder, String name) throws IOException {
        Path path = folder;
        for (Path part : Path.of(name)) {
            path = Files.createDirectories(path).resolve(part);
            path.toFile().deleteOnExit();
        }
        return path;
    }

    /** A standalone worker clears its executor's folders even if that was killed. */
    private static Path scratch() {
        String given = System.getenv("SPARK_EXECUTOR_DIRS");
        return Path.of(
                given == null || given.isEmpty()
                        ? System.getProperty("java.io.tmpdir")
                        : given.split(File.pathSeparator, -1)[0]);
    }
}
