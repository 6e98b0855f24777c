package dev.firth.bridge;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.PartitionText;
import dev.firth.formats.iceberg.Partition;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the log's partition text into tuples, each distinct one once. For one thread and one batch of files. */
final class PartitionParser {
    private final Layout layout;
    private final PartitionText parser;
    private final Map<Map<String, @Nullable String>, Partition> known = new HashMap<>();

    /** With no {@code zone}, a timestamp that names none is read as UTC, with a warning. */
    PartitionParser(Layout layout, @Nullable ZoneId zone, Notes notes) {
        this.layout = layout;
        this.parser = new PartitionText(zone, notes::warn);
    }

    Partition parse(AddFile file) {
        Partition partition = known.get(file.partitionValues());
        if (partition == null) {
            @Nullable Object[] values = new Object[layout.partitionColumns().size()];
            for (int i = 0; i < values.length; i++) {
                Column column = layout.partitionColumns().get(i);
                String text = PartitionText.textOf(file.partitionValues(), column.physicalName());
                try {
                    values[i] = parser.parse(column.path(), column.type(), text);
                } catch (IllegalArgumentException e) {
                    throw BridgeErrors.badPartitionValue(layout.state(), file, column, String.valueOf(text));
                }
            }
            partition = Partition.of(layout.spec(), values);
            known.put(file.partitionValues(), partition);
        }
        return partition;
    }
}
