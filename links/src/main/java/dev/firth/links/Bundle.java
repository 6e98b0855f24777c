package dev.firth.links;

import dev.firth.links.spi.LinkErrors;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Loads one of this module's packages with the jars that only it needs, which are on no class path. */
final class Bundle extends URLClassLoader {
    private static final Map<String, Bundle> LOADED = new HashMap<>();

    private final String ownPackage;

    private Bundle(String ownPackage, List<URL> jars) {
        super(jars.toArray(URL[]::new), Bundle.class.getClassLoader());
        this.ownPackage = ownPackage;
    }

    /** Calls the only constructor of a class in the package of the bundle's name. */
    static <T> T create(Class<T> type, String bundle, String className, LinkErrors errors, Object... arguments) {
        try {
            Bundle loader = named(bundle);
            return type.cast(loader.loadClass(loader.ownPackage + className)
                    .getConstructors()[0]
                    .newInstance(arguments));
        } catch (ReflectiveOperationException | IOException | URISyntaxException | LinkageError e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw errors.invalid(
                    "needs libraries that cannot be loaded: " + LinkErrors.describe(e),
                    "Build Firth again, or put them beside its jars in bundled/" + bundle);
        }
    }

    private static synchronized Bundle named(String name) throws IOException, URISyntaxException {
        Bundle bundle = LOADED.get(name);
        if (bundle == null) {
            URL own = Bundle.class.getProtectionDomain().getCodeSource().getLocation();
            List<URL> jars = new ArrayList<>(List.of(own));
            try (Stream<Path> files = Files.list(Path.of(own.toURI()).resolveSibling("bundled/" + name))) {
                for (Path jar : files.sorted().toList()) {
                    jars.add(jar.toUri().toURL());
                }
            }
            bundle = new Bundle("dev.firth.links." + name + ".", jars);
            LOADED.put(name, bundle);
        }
        return bundle;
    }

    /** The parent has the package's classes too, but could not link them. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(ownPackage)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
        }
    }
}
