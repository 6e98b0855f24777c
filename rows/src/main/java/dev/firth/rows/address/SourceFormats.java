package dev.firth.rows.address;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.lake.DeltaSource;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.rows.lake.ParquetSource;
import dev.firth.rows.text.Crew;
import dev.firth.rows.text.TextFiles;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells what the files at a place are, refuses the options that do not apply to that, and opens them. */
final class SourceFormats {
    private SourceFormats() {}

    /** @param format null to detect it */
    static Source open(
            ObjectStore files,
            Location location,
            @Nullable String format,
            ReadOptions options,
            @Nullable Crew crew,
            Consumer<String> warnings) {
        boolean metadata = TableRoot.isMetadataName(location.name());
        // Some stores fail when asked about a key below a file.
        boolean detects =
                format == null && (metadata || !Tables.isFileName(location.name()) || files.stat(location) == null);
        if ("delta".equals(format) || (detects && !metadata && isDelta(files, location))) {
            requireNoText(options, "a Delta table");
            requireNoChoice(options, "a Delta table");
            return new DeltaSource(files, location, options);
        } else if (detects || "iceberg".equals(format)) {
            TableRoot.Newest newest =
                    metadata ? new TableRoot.Newest(location, true) : TableRoot.newest(files, location);
            if (newest == null && format != null) {
                // The address of a Delta table stands for its mirror, where that is in the usual place.
                newest = TableRoot.newest(files, location.resolve("_iceberg"));
            }
            if (newest != null && files.stat(newest.file()) != null) {
                requireNoText(options, "an Iceberg table");
                requireNoChoice(options, "an Iceberg table");
                return new IcebergSource(files, location, newest, options);
            } else if (metadata || format != null) {
                throw AddressErrors.nothingThere(location, "iceberg");
            }
        }
        PlainFiles plain = PlainFiles.find(files, location, format, options);
        requireAbsent(options.at() != null, "A pin", "plain files");
        if (plain.skipped() > 0) {
            warnings.accept("In " + location + ", " + plain.skipped() + " files of other kinds than " + plain.format()
                    + " were left out");
        }
        if (plain.files().isEmpty()) {
            return new NoFiles(plain.format(), location);
        } else if (plain.format().equals("parquet")) {
            requireNoText(options, "Parquet");
            return new ParquetSource(files, plain.root(), plain.files(), options);
        }
        return TextFiles.open(files, plain.format(), plain.root(), plain.files(), options, crew);
    }

    static boolean isDelta(ObjectStore store, Location folder) {
        return new DeltaLog(store, folder).exists();
    }

    static void requireNoChoice(ReadOptions options, String format) {
        String setting = FileFilter.describe(options.files());
        if (setting != null) {
            throw AddressErrors.doesNotApply(setting, format);
        }
    }

    /** Options for both sides are meant for the one that is text. */
    static void requireNoText(ReadOptions options, String format) {
        requireAbsent(
                !options.text().isEmpty() && !options.textFlag().equals(ReadOptions.DEFAULTS.textFlag()),
                options.textFlag(),
                format);
    }

    static void requireAbsent(boolean present, String what, String format) {
        if (present) {
            throw AddressErrors.doesNotApply(what, format);
        }
    }
}
