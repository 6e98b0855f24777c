package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.access.Principal;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.Storage;
import dev.firth.testkit.IcebergReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;

/** For tests of statements that write. */
abstract class WriteTestBase extends SqlTestBase {
    /** Values parted by commas, and rows by semicolons. A refusal gives its code and its message. */
    String text(String script) {
        try {
            return run(script).values().stream()
                    .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(",")))
                    .collect(Collectors.joining(";"));
        } catch (FirthException e) {
            return e.code() + " " + e.getMessage();
        }
    }

    /** Runs lines of {@code script ==> result}. A result that ends in dots gives a code and a part of the message. */
    void check(String lines) {
        List<String> wrong = new ArrayList<>();
        lines.lines().map(line -> line.split(" ==> ", -1)).forEach(sides -> {
            String result = text(sides[0]);
            String[] refusal = sides[1].replace("...", "").split(" ", 2);
            if (sides[1].endsWith("...")
                    ? !result.startsWith(refusal[0]) || !result.contains(refusal[1])
                    : !result.equals(sides[1])) {
                wrong.add(sides[0] + " gave " + result);
            }
        });
        assertThat(String.join("\n", wrong)).isEmpty();
    }

    /** The table for Iceberg's own library to write to. */
    Table library(String name) {
        return catalog.database(Catalog.DATABASE, Principal.ADMIN)
                .relations()
                .loadTable(TableIdentifier.of("default", name));
    }

    IcebergReader reader(String name) {
        return IcebergReader.open(metadata(name));
    }

    List<Location> files() {
        return Storage.local().listTree(Location.of(folder.resolve("warehouse"))).stream()
                .map(ObjectInfo::location)
                .toList();
    }
}
