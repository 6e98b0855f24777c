package dev.firth.rows.text;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.FileSet;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.rows.lake.FolderPartitions;
import dev.firth.rows.text.Profile.Trait;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Files of one text format, as one table. */
final class TextSource implements Source.Untyped {
    private final String format;
    private final TextOptions options;
    private final FileSet files;
    private final Map<ObjectInfo, TextFile.Plan> plans = new LinkedHashMap<>();
    private final Map<String, Profile> profiles = new LinkedHashMap<>();
    private final List<Column> columns = new ArrayList<>();
    private final Notes notes = new Notes();

    TextSource(
            ObjectStore store,
            String format,
            @Nullable Location root,
            List<ObjectInfo> listed,
            TextOptions options,
            Tuning tuning) {
        this.format = format;
        this.options = options;
        this.files = new FileSet(store, listed);
        long total = listed.stream().mapToLong(ObjectInfo::size).sum();
        try (Errand.Results<Survey.Found> surveys = tuning.run(store, options.quiet(), listed.size(), index -> {
            ObjectInfo file = listed.get(index);
            return new Survey.OfFile(file, format, tuning.share(file.size(), total));
        })) {
            for (ObjectInfo file : listed) {
                add(store, file, TextFile.unchanged(files, file, surveys::next), root);
            }
        }
        plans.forEach(this::addPartition);
        addColumns();
        plans.forEach(this::noteMissingColumns);
        Set<String> unknown = options.unknownColumns(profiles.keySet());
        if (!unknown.isEmpty() && !profiles.isEmpty()) {
            notes.add(
                    "unknown",
                    "An option names " + TextErrors.show(String.join(", ", unknown)) + ", which is no column of "
                            + listed.get(0).location());
        }
    }

    /** The same source as the one that gave the state. */
    TextSource(ObjectStore store, Surveyed.State state, TextOptions options) {
        this.format = state.format();
        this.options = options;
        this.files = new FileSet(store, state.files());
        for (int i = 0; i < state.files().size(); i++) {
            PortablePlan plan = state.plans().get(i);
            plans.put(state.files().get(i), plan.in(store, plan.partition()));
        }
        profiles.putAll(state.profiles());
        notes.addAll(state.notes());
        addColumns();
    }

    Surveyed.State state() {
        Map<PortablePlan.Form, PortablePlan.Form> forms = new HashMap<>();
        return new Surveyed.State(
                format,
                List.copyOf(plans.keySet()),
                plans.values().stream()
                        .map(plan -> PortablePlan.of(plan, form -> forms.computeIfAbsent(form, first -> first)))
                        .toList(),
                profiles,
                notes.snapshot());
    }

    @Override
    public String format() {
        return format;
    }

    @Override
    public Pin pin() {
        return files.pin();
    }

    @Override
    public String mark() {
        return files.mark();
    }

    @Override
    public List<Column> columns() {
        return List.copyOf(columns);
    }

    @Override
    public List<Column> exactColumns() {
        return profiles.keySet().stream().map(this::exactColumn).toList();
    }

    @Override
    public Column exactColumn(String name) {
        return new Column(name, new ExactTypes(name, options, notes).of(profile(name)));
    }

    @Override
    public List<Part> parts(List<Column> wanted) {
        for (Column column : wanted) {
            if (column.type().kind() == ColumnType.Kind.OTHER) {
                throw TextErrors.unsupportedType(column.name(), column.type().toString());
            }
        }
        List<Part> parts = new ArrayList<>();
        plans.forEach((file, plan) -> parts.add(new TextFile(files, file, plan, List.copyOf(wanted), options, notes)));
        return parts;
    }

    @Override
    public List<String> warnings() {
        return notes.list();
    }

    @Override
    public Map<String, String> warningsByTopic() {
        return notes.snapshot();
    }

    @Override
    public ColumnType commonType(String column, Untyped other, String otherColumn) {
        if (!(other instanceof TextSource text) || options.isText(column) || text.options.isText(otherColumn)) {
            return ColumnType.STRING;
        }
        refuseUnits(column, text.profile(otherColumn));
        text.refuseUnits(otherColumn, profile(column));
        return CommonTypes.of(profile(column), text.profile(otherColumn));
    }

    /** What the survey counted. */
    Profile profile(String column) {
        return profiles.getOrDefault(column, new Profile());
    }

    private void addColumns() {
        for (String name : profiles.keySet()) {
            columns.add(new Column(
                    name, options.isText(name) ? ColumnType.STRING : CommonTypes.of(profile(name), new Profile())));
        }
    }

    private void add(ObjectStore store, ObjectInfo file, Survey.Found survey, @Nullable Location root) {
        Map<String, Profile> own = survey.profiles();
        own.forEach((name, profile) ->
                profiles.computeIfAbsent(name, key -> new Profile()).addAll(profile));
        if (profiles.size() > Limits.COLUMNS) {
            throw TextErrors.pastLimit(file.location(), 1, "the folder", Limits.COLUMNS, "columns");
        }
        notes.addAll(survey.notes());
        Map<String, @Nullable String> partition = FolderPartitions.of(root, file.location());
        partition.keySet().removeAll(own.keySet());
        plans.put(file, survey.plan().in(store, partition));
    }

    Collection<TextFile.Plan> plans() {
        return plans.values();
    }

    private void addPartition(ObjectInfo file, TextFile.Plan plan) {
        plan.partition().forEach((name, value) -> {
            Profile profile = new Profile();
            if (value != null) {
                Spelling spelling = new Spelling(options, name);
                profile.add(value, false, spelling, Example.at(file.location(), () -> 1));
                profile.settle(spelling.hasDecimalComma(false));
            }
            profiles.computeIfAbsent(name, key -> new Profile()).addAll(profile);
        });
    }

    /** As text, every row would differ. As numbers, 5% would equal 5 and a dollar a euro. */
    private void refuseUnits(String column, Profile other) {
        Profile own = profile(column);
        Example example = own.firstText();
        String unit = own.unit();
        if (example != null
                && unit != null
                && own.isAll(Trait.WITH_UNIT)
                && !own.has(Trait.NUMBER)
                && other.isAll(Trait.NUMBER)) {
            throw TextErrors.ambiguous(
                    example.file(),
                    example.line(),
                    example.shown() + " in column " + TextErrors.show(column)
                            + " has a unit, where the other side has plain numbers",
                    "Give " + options.hint(Option.UNIT, column, unit) + " to compare the numbers, or "
                            + options.hint(Option.TEXT, column) + " to compare the texts");
        }
    }

    private void noteMissingColumns(ObjectInfo file, TextFile.Plan plan) {
        if (plan.layout() instanceof CsvLayout && !plan.positions().isEmpty()) {
            for (String name : profiles.keySet()) {
                if (!plan.positions().containsKey(name) && !plan.partition().containsKey(name)) {
                    notes.add(
                            "missing " + name,
                            file.location() + " lacks the column " + TextErrors.show(name)
                                    + ", which is NULL in its rows");
                }
            }
        }
    }
}
