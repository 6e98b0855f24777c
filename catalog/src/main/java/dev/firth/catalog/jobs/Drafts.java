package dev.firth.catalog.jobs;

import dev.firth.catalog.CatalogNames;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.runner.Runner;
import dev.firth.catalog.runner.Schedule;
import dev.firth.catalog.runner.Task;
import dev.firth.catalog.runner.Webhook;
import dev.firth.formats.JsonFields;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what a caller sends into a definition that it may save, or refuses it. Nothing here writes to the store. */
record Drafts(JobDoor door, Principal caller) {
    private static final int MOST_WATCHED = 100;

    /** What a reply has beside the definition, so that a caller may send a reply back. */
    private static final Set<String> IGNORED =
            Set.of("kind", "next_run_at", "last_run", "last_result", "may_run", "may_edit");

    /**
     * A definition that is not stored yet.
     *
     * @param newOwner null where the old one stays
     * @param marks of the tables that it did not watch before
     */
    record Draft(String name, @Nullable Principal newOwner, JobSpec spec, Map<String, String> marks) {}

    Draft draft(JobKind kind, JsonFields fields, @Nullable Job old) {
        if (kind == JobKind.PIPELINE) {
            caller.requireAdministrator("define pipelines");
        }
        requireKnown(kind, fields);
        String name = old != null && fields.optionalText("name") == null ? old.name() : fields.text("name");
        Work work = kind == JobKind.MAPPING ? Work.Mapping.of(fields) : pipeline(name, fields, old);
        JobSpec spec = JobSpec.of(fields, work, webhook(fields.value("webhook"), old));
        // Also the zone of a job that has no schedule yet.
        Schedule.parse(Objects.requireNonNullElse(spec.schedule(), "@daily"), spec.timeZone());
        boolean readsTheSame = old != null
                && old.spec().work().equals(work)
                && old.spec().onCommit().containsAll(spec.onCommit());
        Principal newOwner = newOwner(fields.optionalText("owner"), old, readsTheSame);
        if (readsTheSame && newOwner == null) {
            return new Draft(name, null, spec, Map.of());
        }
        Principal owner = owner(newOwner, old);
        if (work instanceof Work.Mapping mapping) {
            requireReadable(mapping, owner);
            Runner.validate(door.catalog(), mapping.task(null), owner);
        } else if (!owner.administrator()) {
            throw new FirthException(
                    ErrorCode.USAGE, "A pipeline's owner must be an administrator", "Name one as its owner");
        }
        return new Draft(name, newOwner, spec, marks(spec, old, owner, newOwner != null));
    }

    Principal owner(@Nullable Principal newOwner, @Nullable Job old) {
        return newOwner != null
                ? newOwner
                : door.read(entries ->
                        Job.owner(entries, Objects.requireNonNull(old).saved().owner()));
    }

    /** Checks a definition with parameters, and seals those that it declares as secrets. */
    Work.Pipeline pipeline(String name, String definition, Parameters given) {
        Runner.Shape shape =
                Runner.validate(door.catalog(), new Task.Pipeline(name, definition, given.plain()), caller);
        for (String parameter : given.secret().keySet()) {
            if (!shape.secretParameters().contains(parameter)) {
                throw new FirthException(
                        ErrorCode.INVALID_PIPELINE,
                        "The parameter " + parameter
                                + " is given as a secret, and the pipeline declares no such secret",
                        "Declare it with the type secret, or give its value");
            }
        }
        return new Work.Pipeline(definition, given.sealing(shape.secretParameters(), door), shape.repeatable());
    }

    private Work pipeline(String name, JsonFields fields, @Nullable Job old) {
        Parameters before =
                old != null && old.spec().work() instanceof Work.Pipeline was ? was.parameters() : Parameters.NONE;
        return pipeline(
                name,
                fields.text("definition"),
                Parameters.given(fields.object("parameters").copy(), before, door));
    }

    /** Anyone but an administrator who changes what a job reads takes it over, so that it gains no rights by that. */
    private @Nullable Principal newOwner(@Nullable String named, @Nullable Job old, boolean readsTheSame) {
        String present = old == null ? caller.id() : old.saved().owner();
        String id =
                named == null ? present : door.read(entries -> Objects.requireNonNullElse(entries.userId(named), ""));
        if (named == null || id.equals(present)) {
            return old == null || !(readsTheSame || caller.administrator()) ? caller : null;
        }
        caller.requireAdministrator("choose a job's owner");
        if (id.isEmpty()) {
            throw new FirthException(
                    ErrorCode.USAGE, "The owner " + Name.of(named) + " is no user", "SHOW USERS lists those there are");
        }
        return door.read(entries -> Job.owner(entries, id));
    }

    private @Nullable String webhook(@Nullable Object given, @Nullable Job old) {
        String kept = old == null ? null : old.spec().webhook();
        if (kept == null
                ? given == null
                : JobSpec.MASK.equals(given) || Vault.shown(kept).equals(given)) {
            return kept;
        }
        caller.requireAdministrator("set or remove a webhook");
        String stored = given == null ? null : door.keep("webhook", given);
        if (given instanceof String url) {
            Webhook.of(new Secret(url));
        }
        return stored;
    }

    private void requireReadable(Work.Mapping mapping, Principal owner) {
        String side = door.read(entries -> {
            Sides sides = Sides.of(entries, mapping);
            Viewer viewer = Viewer.of(entries, owner, List.of(sides));
            return !viewer.reads(sides.left()) ? "left" : !viewer.reads(sides.right()) ? "right" : "";
        });
        if (!side.isEmpty()) {
            throw new FirthException(
                    ErrorCode.NOT_GRANTED,
                    side + " is no table that the user " + Name.of(owner.name())
                            + " may read, and in no connection that it may use",
                    "Write DATABASE.SCHEMA.TABLE or conn:NAME/PATH, and check the grants. Only an administrator's job"
                            + " reads a path");
        }
    }

    /** Taken now, so that a commit between this and a server's first look is not missed. */
    private Map<String, String> marks(JobSpec spec, @Nullable Job old, Principal owner, boolean isNewOwner) {
        if (spec.onCommit().size() > MOST_WATCHED) {
            throw new FirthException(
                    ErrorCode.LIMIT_EXCEEDED, "on_commit has more than " + MOST_WATCHED + " tables", "Name fewer");
        }
        Map<String, String> marks = new TreeMap<>();
        for (String table : spec.onCommit()) {
            if (!CatalogNames.mayBeName(table)) {
                throw new FirthException(
                        ErrorCode.USAGE, "on_commit takes tables of the catalog", "Write DATABASE.SCHEMA.TABLE");
            } else if (old == null || !old.spec().onCommit().contains(table)) {
                marks.put(table, mark(table, owner));
            } else if (isNewOwner) {
                requireWatchable(table, owner);
            }
        }
        return marks;
    }

    /** An owner is shown all of {@code on_commit}. The refusal has no name, since the caller may not have been. */
    private void requireWatchable(String table, Principal owner) {
        boolean readable = door.read(entries -> {
            String id = entries.idOf(table);
            return Viewer.of(entries, owner, List.of(new Sides(id, id))).reads(id);
        });
        if (!readable) {
            throw new FirthException(
                    ErrorCode.NOT_GRANTED,
                    "on_commit has a table that the user " + Name.of(owner.name()) + " may not read",
                    "Set on_commit anew in the same change");
        }
    }

    private String mark(String table, Principal owner) {
        try {
            return door.mark(owner, table);
        } catch (FirthException e) {
            if (e.code() == ErrorCode.NO_SUCH_OBJECT || e.code() == ErrorCode.NOT_GRANTED) {
                throw new FirthException(ErrorCode.USAGE, "on_commit: " + e.getMessage(), e.hint());
            }
            // Whatever is seen of it first counts as a commit.
            return "";
        }
    }

    private static void requireKnown(JobKind kind, JsonFields fields) {
        Map<String, @Nullable Object> given = fields.copy();
        given.keySet().removeAll(IGNORED);
        new JsonFields(given)
                .only(Stream.concat(Stream.of("name"), kind.fields().stream()).toList());
    }
}
