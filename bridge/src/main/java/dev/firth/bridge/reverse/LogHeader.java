package dev.firth.bridge.reverse;

import dev.firth.formats.Json;
import dev.firth.formats.delta.Commit;
import dev.firth.formats.delta.Protocol;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TableFeature;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.WriterFeature;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Writes what a commit says besides its files, where that differs from the log.
 *
 * @param head null if there is no log
 * @param anew whether the commit is made from the table alone
 */
record LogHeader(@Nullable TableHead head, @Nullable Progress progress, boolean anew) {
    void write(Commit commit, Origin.Description description, Progress next) {
        Protocol protocol = protocol(description, next);
        TableDefinition wanted = description.definition().with("delta.enableInCommitTimestamps", "true");
        if (protocol.supports(TableFeature.DELETION_VECTORS)) {
            // Without the property, delta-rs filters a file's rows before it applies the vector, and drops wrong ones.
            wanted = wanted.with(WriterFeature.DELETION_VECTORS.property(), "true");
        }
        boolean sameTable =
                progress != null && progress.point().table().equals(next.point().table());
        TableDefinition identity =
                head != null && sameTable ? head.definition() : TableDefinition.empty(next.commitTime());
        TableDefinition definition = new TableDefinition(
                identity.id(), wanted.columns(), wanted.partitionColumns(), wanted.properties(), identity.rest());
        if (head == null || !protocol.equals(head.protocol())) {
            commit.add(protocol);
        }
        if (head == null
                || !Json.write(definition.toAction())
                        .equals(Json.write(head.definition().toAction()))) {
            commit.add(definition);
        }
        new TreeMap<>(description.domains()).forEach((name, configuration) -> {
            if (head == null || !configuration.equals(head.domain(name))) {
                commit.add("domainMetadata", Commit.domain(name, configuration));
            }
        });
        commit.add("domainMetadata", Commit.domain(Progress.DOMAIN, next.toJson()));
    }

    /** A feature stays once it is there, until a rebuild. */
    private Protocol protocol(Origin.Description description, Progress next) {
        Set<String> readers = new TreeSet<>(description.readerFeatures());
        Set<String> writers = new TreeSet<>(description.writerFeatures());
        if (head != null && !anew) {
            readers.addAll(head.protocol().readerFeatures());
            writers.addAll(head.protocol().writerFeatures());
        }
        if (next.vectors() > 0) {
            readers.add("deletionVectors");
        }
        if (description.definition().mapsColumns() || writers.contains("columnMapping")) {
            readers.add("columnMapping");
        }
        writers.addAll(readers);
        writers.addAll(List.of("domainMetadata", "inCommitTimestamp", ReverseBridge.FEATURE));
        int reader = readers.isEmpty() ? 1 : readers.equals(Set.of("columnMapping")) ? 2 : Protocol.LISTING_READER;
        return new Protocol(
                reader,
                Protocol.LISTING_WRITER,
                reader < Protocol.LISTING_READER ? List.of() : List.copyOf(readers),
                List.copyOf(writers));
    }
}
