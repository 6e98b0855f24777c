package dev.firth.query.child;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ChildTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void diskUseCountsFilesThatAreOpenAndUnlinked() throws InterruptedException {
        Path folder;
        try (Child child = Child.start("test", List.of("-XX:TieredStopAtLevel=1"), Map.of(), Spiller.class)) {
            folder = child.folder();
            assertThat(child.next(TimeUnit.MINUTES.toNanos(2)).kind()).isEqualTo(Message.Kind.PROGRESS);
            assertThat(child.diskUse()).isBetween(3L << 20, 4L << 20);
        }
        assertThat(folder).doesNotExist();
    }

    @Test
    void aFolderGoesThoughFilesAppearMeanwhile(@TempDir Path root) throws IOException {
        Path folder = Files.createDirectory(root.resolve("child"));
        Files.createFile(folder.resolve("early"));

        Child.delete(folder, path -> {
            if (path.endsWith("early")) {
                assertThat(folder.resolve("late").toFile().mkdir()).isTrue();
            }
            path.toFile().delete();
        });

        assertThat(folder).doesNotExist();
    }

    /** Holds one mebibyte under a name, and two under none. */
    static final class Spiller {
        public static void main(String[] arguments) throws IOException {
            Link parent = Link.open(Long.MAX_VALUE);
            Files.write(parent.folder().resolve("named"), new byte[1 << 20]);
            try (OutputStream unlinked =
                    Files.newOutputStream(Files.createTempFile(null, null), StandardOpenOption.DELETE_ON_CLOSE)) {
                unlinked.write(new byte[2 << 20]);
                parent.tell(new Message(Message.Kind.PROGRESS, 0, Map.of()));
                parent.listen(message -> {});
            }
        }
    }
}
