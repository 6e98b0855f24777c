package dev.firth.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Writes {@code target/firth-VERSION.tar.gz}, with the jars that {@code ./firth} runs and the Java API. */
public final class Release {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private Release() {}

    /** Takes the checkout's root, the version, Maven's local repository, and the time to give every file. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path root = Path.of(arguments[0]);
        String name = "firth-" + arguments[1];
        // Maven would choose other versions of some for this module, and it is these that the tests have run with.
        String libraries =
                Files.readString(root.resolve("cli/target/classpath")).strip();
        List<Path> jars = new ArrayList<>();
        jars.add(root.resolve("cli/target/firth-cli-" + arguments[1] + ".jar"));
        Stream.of(libraries.split(File.pathSeparator)).map(Path::of).forEach(jars::add);
        jars.add(root.resolve("api/target/firth-api-" + arguments[1] + ".jar"));
        Map<String, Path> bundled = filesIn(root.resolve("rows/target/bundled"));
        bundled.putAll(filesIn(root.resolve("links/target/bundled")));

        Path list = root.resolve("dist/dependencies.txt");
        List<String> drift = new Dependencies(Path.of(arguments[2]), list)
                .check(
                        jars.stream().filter(jar -> !isOwn(jar)).toList(),
                        bundled.values(),
                        Boolean.getBoolean("record"));
        if (!drift.isEmpty()) {
            System.err.println("What would ship is not what " + list + " lists:");
            drift.forEach(line -> System.err.println("  " + line));
            System.err.println("If that is meant, run scripts/record and check each new licence.");
            System.exit(1);
        }

        Path draft = root.resolve("dist/target/" + name + ".part");
        try (Tarball tarball = new Tarball(draft, name, Instant.parse(arguments[3]))) {
            tarball.add("bin/firth", root.resolve("dist/src/main/bin/firth"));
            tarball.add("completions/firth.bash", completion("bash"));
            tarball.add("completions/_firth", completion("zsh"));
            tarball.add("LICENSE", root.resolve("LICENSE"));
            tarball.add("THIRD-PARTY.txt", list);
            tarball.add("README.md", root.resolve("README.md"));
            addAll(tarball, "docs/", filesIn(root.resolve("docs")));
            tarball.add("lib/launch.sh", root.resolve("scripts/launch.sh"));
            tarball.add("lib/classpath", classPath(jars));
            for (Path jar : jars) {
                tarball.add("lib/" + jar.getFileName(), jar);
            }
            addAll(tarball, "lib/bundled/", bundled);
        }
        Path target = Files.createDirectories(root.resolve("target")).resolve(name + ".tar.gz");
        Files.move(draft, target, StandardCopyOption.REPLACE_EXISTING);
        System.out.println("Wrote " + target);
        // It holds the same libraries again, so in the tarball it would double the size.
        String spark = "firth-spark-" + arguments[1] + ".jar";
        Files.copy(
                root.resolve("spark/target/" + spark),
                target.resolveSibling(spark),
                StandardCopyOption.REPLACE_EXISTING);
    }

    private static boolean isOwn(Path jar) {
        return jar.getFileName().toString().startsWith("firth-");
    }

    /** The first line tells two builds of one version apart, which the times of their files do not. */
    private static byte[] classPath(List<Path> jars) throws IOException {
        CRC32 build = new CRC32();
        StringBuilder names = new StringBuilder();
        for (Path jar : jars) {
            String line = jar.getFileName() + "\n";
            names.append(line);
            build.update(isOwn(jar) ? Files.readAllBytes(jar) : line.getBytes(UTF_8));
        }
        return ("build " + Long.toHexString(build.getValue()) + "\n" + names).getBytes(UTF_8);
    }

    private static byte[] completion(String shell) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process firth = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-Xlog:disable",
                        "-cp",
                        CLASS_PATH,
                        "dev.firth.cli.Main",
                        "completion",
                        shell)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        byte[] script = firth.getInputStream().readAllBytes();
        if (firth.waitFor() != 0) {
            throw new IOException("firth completion " + shell + " failed");
        }
        return script;
    }

    /** By their paths from the folder, in order. */
    private static Map<String, Path> filesIn(Path folder) throws IOException {
        Map<String, Path> files = new LinkedHashMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            all.filter(Files::isRegularFile)
                    .sorted()
                    .forEach(file ->
                            files.put(folder.relativize(file).toString().replace(File.separatorChar, '/'), file));
        }
        return files;
    }

    private static void addAll(Tarball tarball, String folder, Map<String, Path> files) throws IOException {
        for (Map.Entry<String, Path> file : files.entrySet()) {
            tarball.add(folder + file.getKey(), file.getValue());
        }
    }
}
