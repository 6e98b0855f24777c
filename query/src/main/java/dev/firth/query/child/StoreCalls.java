package dev.firth.query.child;

import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The parent's half of a {@link ForwardedStore}. */
public final class StoreCalls {
    /** The most that one read asks for. */
    static final int LONGEST_READ = 4 << 20;

    /** The methods of a store. */
    enum Call {
        STAT,
        LIST,
        LIST_TREE,
        LIST_FOLDERS,
        READ,
        REACH,
        SIGNATURE,
        PUT,
        PUT_IF_ABSENT,
        UPLOAD,
        UPLOAD_IF_ABSENT,
        DELETE
    }

    private StoreCalls() {}

    /** Refuses whatever is no read. */
    public static Message read(Message question, ObjectStore store) {
        Location location = Message.location(question.list("location"));
        return switch (Call.valueOf(question.text("call"))) {
            case STAT ->
                objects(question, Stream.ofNullable(store.stat(location)).toList());
            case LIST -> objects(question, store.list(location, question.text("after")));
            case LIST_TREE -> objects(question, store.listTree(location));
            case LIST_FOLDERS -> question.reply(Json.object("names", store.listFolders(location)));
            case READ ->
                question.reply(
                        Map.of(),
                        store.read(
                                location,
                                question.number("offset"),
                                Math.min(question.number("length"), LONGEST_READ)));
            case REACH -> {
                store.requireReachable(location);
                yield question.reply(Map.of());
            }
            case SIGNATURE -> question.reply(Map.of());
            case PUT, PUT_IF_ABSENT, UPLOAD, UPLOAD_IF_ABSENT, DELETE ->
                throw new FirthException(
                        ErrorCode.READ_ONLY, location + " was opened only to be read", "Write to another place");
        };
    }

    /** Reads or writes. Only files in the child's own folder are uploaded. */
    public static Message write(Message question, ObjectStore store, Child child) {
        Location location = Message.location(question.list("location"));
        switch (Call.valueOf(question.text("call"))) {
            case PUT -> store.put(location, question.body());
            case UPLOAD -> store.upload(location, file(question, child));
            case DELETE -> store.delete(location);
            case PUT_IF_ABSENT -> {
                return outcome(question, store.putIfAbsent(location, question.body()));
            }
            case UPLOAD_IF_ABSENT -> {
                return outcome(question, store.uploadIfAbsent(location, file(question, child)));
            }
            default -> {
                return read(question, store);
            }
        }
        return question.reply(Map.of());
    }

    /** As {@link #write}, for a store whose credentials are the child's to use, so that it may pass on a signature. */
    public static Message lend(Message question, ObjectStore store, Child child) {
        if (Call.valueOf(question.text("call")) != Call.SIGNATURE) {
            return write(question, store, child);
        }
        Secret signature = store.sharedSignature(Message.location(question.list("location")));
        return question.reply(Json.object("signature", signature == null ? null : signature.reveal()));
    }

    private static Path file(Message question, Child child) {
        try {
            Path file = Path.of(question.text("file")).toRealPath();
            if (!file.startsWith(child.folder())) {
                throw new FirthException(
                        ErrorCode.OUTSIDE_ROOT, file + " is not in the folder of its run", "Report this as a bug");
            }
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Message objects(Message question, List<ObjectInfo> found) {
        return question.reply(
                Json.object("objects", found.stream().map(Message::of).toList()));
    }

    private static Message outcome(Message question, PutOutcome outcome) {
        return question.reply(
                outcome instanceof PutOutcome.Unknown unknown
                        ? Json.object("unknown", Message.of(unknown.cause()))
                        : Json.object("created", outcome instanceof PutOutcome.Created));
    }
}
