package dev.firth.overlay;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.common.DynMethods;

/**
 * Iceberg's own rules for which deletes apply to a data file. Its class is not public, and a second copy of those rules
 * could drift into wrong rows, whereas a method that a new release has renamed fails every test.
 */
final class DeleteIndex {
    private static final String INDEX = "org.apache.iceberg.DeleteFileIndex";
    private static final String BUILDER = INDEX + "$Builder";
    private static final DynMethods.StaticMethod BUILDER_FOR =
            method(INDEX, "builderFor", Iterable.class).asStatic();
    private static final DynMethods.UnboundMethod SPECS = method(BUILDER, "specsById", Map.class);
    private static final DynMethods.UnboundMethod SCHEMAS = method(BUILDER, "schemasById", Map.class);
    private static final DynMethods.UnboundMethod BUILD = method(BUILDER, "build");
    private static final DynMethods.UnboundMethod FOR_FILE = method(INDEX, "forDataFile", DataFile.class);

    private final Object index;

    DeleteIndex(List<DeleteFile> deletes, Map<Integer, PartitionSpec> specs, Map<Integer, Schema> schemas) {
        Object builder = BUILDER_FOR.invoke(deletes);
        this.index = BUILD.invoke(SCHEMAS.invoke(SPECS.invoke(builder, specs), schemas));
    }

    DeleteFile[] of(DataFile file) {
        return FOR_FILE.invoke(index, file);
    }

    private static DynMethods.UnboundMethod method(String type, String name, Class<?>... parameters) {
        return DynMethods.builder(name)
                .loader(DataFile.class.getClassLoader())
                .hiddenImpl(type, parameters)
                .build();
    }
}
