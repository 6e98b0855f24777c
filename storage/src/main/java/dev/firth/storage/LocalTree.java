package dev.firth.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Lists local folders. */
final class LocalTree {
    private final List<ObjectInfo> objects = new ArrayList<>();
    private final Set<Path> entered = new HashSet<>();
    private final Consumer<Location> beforeLink;

    private LocalTree(Consumer<Location> beforeLink) {
        this.beforeLink = beforeLink;
    }

    /** The sorted names of a folder's entries of every kind. */
    static List<String> names(Location folder, String startAfter) {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder.toPath())) {
            for (Path entry : entries) {
                String name = entry.getFileName().toString();
                if (name.compareTo(startAfter) > 0) {
                    names.add(name);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw LocalStore.translate("list", folder, Objects.requireNonNull(e.getCause()));
        } catch (IOException e) {
            if (LocalStore.isMissing(folder, e)) {
                return List.of();
            }
            throw LocalStore.translate("list", folder, e);
        }
        Collections.sort(names);
        return names;
    }

    /** As {@link ObjectStore#listTree}. Each symbolic link is shown to the consumer before it is followed. */
    static List<ObjectInfo> list(Location folder, Consumer<Location> beforeLink) {
        LocalTree tree = new LocalTree(beforeLink);
        tree.visit(folder);
        tree.objects.removeIf(object -> object.location().equals(folder));
        tree.objects.sort(Comparator.comparing(object -> object.location().key()));
        return tree.objects;
    }

    private void visit(Location location) {
        Path path = location.toPath();
        boolean link = Files.isSymbolicLink(path);
        if (link) {
            beforeLink.accept(location);
        }
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (attributes.isRegularFile()) {
                objects.add(new ObjectInfo(
                        location,
                        attributes.size(),
                        attributes.lastModifiedTime().toMillis()));
            } else if (attributes.isDirectory()) {
                enter(location, path.toRealPath());
            }
        } catch (IOException e) {
            // Links that go round in a circle have no exception of their own.
            boolean circle = link && String.valueOf(e.getMessage()).contains("symbolic link");
            if (e instanceof AccessDeniedException || !(circle || LocalStore.isMissing(location, e))) {
                throw LocalStore.translate("list", location, e);
            }
        }
    }

    private void enter(Location folder, Path real) {
        if (entered.add(real)) {
            for (String name : names(folder, "")) {
                visit(folder.resolve(name));
            }
            entered.remove(real);
        }
    }
}
