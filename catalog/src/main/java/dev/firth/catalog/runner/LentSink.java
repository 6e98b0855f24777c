package dev.firth.catalog.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.CatalogSink;
import dev.firth.formats.Json;
import dev.firth.query.child.Message;
import dev.firth.rows.Pin;
import dev.firth.storage.ObjectStore;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.MetadataUpdateParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** The parent's half of a {@link ForwardedPointer}. A commit arrives as the changes to a state that was sent from here. */
final class LentSink {
    private final CatalogSink sink;
    private final Function<ObjectStore, Long> offer;
    private @Nullable TableMetadata loaded;
    private @Nullable TableMetadata staged;

    LentSink(CatalogSink sink, Function<ObjectStore, Long> offer) {
        this.sink = sink;
        this.offer = offer;
    }

    synchronized Message answer(Message question) {
        switch (question.kind()) {
            case LOAD -> {
                loaded = sink.pointer().load();
                return state(question, loaded);
            }
            case STAGE -> {
                staged = sink.pointer().stage(TableMetadataParser.fromJson(new String(question.body(), UTF_8)));
                return state(question, staged);
            }
            case COMMIT -> {
                return commit(question);
            }
            default -> {
                Pin pin = sink.view().apply(question.number("version"));
                return question.reply(Json.object("kind", pin.kind(), "value", pin.value()));
            }
        }
    }

    private Message state(Message question, @Nullable TableMetadata state) {
        return state == null
                ? question.reply(Map.of())
                : question.reply(
                        Json.object("store", offer.apply(sink.pointer().files()), "file", state.metadataFileLocation()),
                        TableMetadataParser.toJson(state).getBytes(UTF_8));
    }

    private Message commit(Message question) {
        boolean creates = Boolean.TRUE.equals(question.fields().get("creates"));
        TableMetadata start = Objects.requireNonNull(creates ? staged : loaded);
        if (!creates
                && !Objects.equals(
                        start.metadataFileLocation(), question.fields().get("file"))) {
            return question.reply(Json.object("lost", true));
        }
        TableMetadata.Builder next = TableMetadata.buildFrom(start);
        question.list("changes")
                .forEach(change ->
                        MetadataUpdateParser.fromJson(String.valueOf(change)).applyTo(next));
        try {
            sink.pointer().commit(creates ? null : start, next.build());
            return question.reply(Map.of());
        } catch (CommitFailedException e) {
            return question.reply(Json.object("lost", true));
        }
    }
}
