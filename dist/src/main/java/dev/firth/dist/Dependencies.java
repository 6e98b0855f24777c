package dev.firth.dist;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The checked-in list of the third-party jars that ship: {@code group:artifact:version}, then the licence. */
final class Dependencies {
    private static final String UNKNOWN = "?";

    private final Path repository;
    private final Path file;
    private final List<String> heading = new ArrayList<>();
    private final Map<String, String> listed = new TreeMap<>();

    Dependencies(Path repository, Path file) throws IOException {
        this.repository = repository;
        this.file = file;
        for (String line : Files.readAllLines(file)) {
            if (line.isBlank() || line.startsWith("#")) {
                heading.add(line);
            } else {
                String[] parts = line.split(" +", 2);
                listed.put(parts[0], parts.length == 2 ? parts[1] : UNKNOWN);
            }
        }
    }

    /**
     * Returns a line for each difference from the list.
     *
     * @param jars in the repository
     * @param copies of jars in the repository, named for their artifacts alone
     * @param record whether to mend the list, as far as the POMs tell how
     */
    List<String> check(Collection<Path> jars, Collection<Path> copies, boolean record) throws IOException {
        List<String> drift = new ArrayList<>();
        Set<String> shipped = new TreeSet<>();
        jars.forEach(jar -> shipped.add(coordinates(jar)));
        for (Path copy : copies) {
            String original = original(copy);
            if (original == null) {
                drift.add(copy + " is no listed jar. Write its line by hand");
            } else {
                shipped.add(original);
            }
        }
        if (record) {
            record(shipped);
        }
        shipped.stream().filter(jar -> !listed.containsKey(jar)).forEach(jar -> drift.add("+ " + jar));
        listed.forEach((jar, licence) -> {
            if (!shipped.contains(jar)) {
                drift.add("- " + jar);
            } else if (licence.equals(UNKNOWN)) {
                drift.add(jar + " has no licence. Write it by hand");
            }
        });
        return drift;
    }

    private void record(Set<String> shipped) throws IOException {
        listed.keySet().retainAll(shipped);
        List<String> lines = new ArrayList<>(heading);
        for (String jar : shipped) {
            if (listed.getOrDefault(jar, UNKNOWN).equals(UNKNOWN)) {
                listed.put(jar, licence(jar));
            }
            lines.add("%-72s  %s".formatted(jar, listed.get(jar)));
        }
        Files.write(file, lines);
    }

    private String coordinates(Path jar) {
        Path folder = repository.relativize(jar.getParent());
        int depth = folder.getNameCount();
        String group = folder.subpath(0, depth - 2).toString().replace(File.separatorChar, '.');
        return group + ":" + folder.getName(depth - 2) + ":" + folder.getName(depth - 1);
    }

    private @Nullable String original(Path copy) throws IOException {
        String artifact = copy.getFileName().toString().replaceFirst("\\.jar$", "");
        for (String jar : listed.keySet()) {
            if (jar.contains(":" + artifact + ":")) {
                Path stored = stored(jar, ".jar");
                if (Files.exists(stored) && Files.mismatch(stored, copy) < 0) {
                    return jar;
                }
            }
        }
        return null;
    }

    private Path stored(String coordinates, String extension) {
        String[] parts = coordinates.split(":", -1);
        return repository.resolve(
                Path.of(parts[0].replace('.', '/'), parts[1], parts[2], parts[1] + "-" + parts[2] + extension));
    }

    /** As its POM names it, or else its nearest parent's. */
    private String licence(String coordinates) throws IOException {
        Path pom = stored(coordinates, ".pom");
        String text = Files.exists(pom) ? new String(Files.readAllBytes(pom), StandardCharsets.UTF_8) : "";
        List<String> names = elements(String.join("", elements(text, "licenses")), "name");
        List<String> parent = elements(text, "parent");
        if (!names.isEmpty() || parent.isEmpty()) {
            return names.isEmpty() ? UNKNOWN : String.join("; ", names);
        }
        List<String> parts = new ArrayList<>();
        List.of("groupId", "artifactId", "version").forEach(part -> parts.addAll(elements(parent.get(0), part)));
        return licence(String.join(":", parts));
    }

    private static List<String> elements(String xml, String name) {
        Matcher matcher =
                Pattern.compile("(?s)<" + name + ">(.*?)</" + name + ">").matcher(xml);
        return matcher.results()
                .map(found -> found.group(1).strip().replaceAll("\\s+", " "))
                .toList();
    }
}
