package dev.firth.formats.tree;

/** The field IDs of a manifest, and the keys of its footer. */
final class Ids {
    static final int TRACKING = 147;
    static final int STATUS = 0;
    static final int SNAPSHOT = 1;
    static final int SEQUENCE = 3;
    static final int FILE_SEQUENCE = 4;
    static final int VECTOR_SNAPSHOT = 5;
    static final int FIRST_ROW = 142;
    static final int DELETED_POSITIONS = 6;
    static final int REPLACED_POSITIONS = 7;

    static final int CONTENT_TYPE = 134;
    static final int FORMAT_VERSION = 157;
    static final int LOCATION = 100;
    static final int FILE_FORMAT = 101;
    static final int PARTITION = 102;
    static final int RECORDS = 103;
    static final int SIZE = 104;
    static final int SPEC = 141;
    static final int STATS = 146;
    static final int SORT_ORDER = 140;
    static final int KEY_METADATA = 131;
    static final int SPLITS = 132;
    static final int SPLIT = 133;

    static final int VECTOR = 148;
    static final int VECTOR_LOCATION = 155;
    static final int VECTOR_OFFSET = 144;
    static final int VECTOR_SIZE = 145;
    static final int VECTOR_CARDINALITY = 156;
    static final int VECTOR_KEY_METADATA = 149;

    static final int MANIFEST_INFO = 150;
    static final int ADDED_FILES = 504;
    static final int EXISTING_FILES = 505;
    static final int DELETED_FILES = 506;
    static final int REPLACED_FILES = 520;
    static final int MODIFIED_FILES = 524;
    static final int ADDED_ROWS = 512;
    static final int EXISTING_ROWS = 513;
    static final int DELETED_ROWS = 514;
    static final int REPLACED_ROWS = 521;
    static final int MODIFIED_ROWS = 525;
    static final int LEAST_SEQUENCE = 516;
    static final int DEAD = 522;
    static final int DEAD_COUNT = 523;

    /** Firth's own, above the range that the drafts give to statistics. */
    static final int UPDATE = 200_000_100;

    static final int UPDATE_LOCATION = 200_000_101;
    static final int UPDATE_SIZE = 200_000_102;
    static final int UPDATE_VECTORS = 200_000_103;

    static final int LOWER = 1;
    static final int UPPER = 2;
    static final int TIGHT = 3;
    static final int VALUES = 4;
    static final int NULLS = 5;
    static final int NANS = 6;

    static final int VERSION = 4;

    static final int DATA = 0;
    static final int LEAF = 3;
    /** Firth's own. A reader that would overlook the update, and so show deleted rows, fails on it instead. */
    static final int UPDATED_LEAF = 103;

    static final String DIALECT_KEY = "firth.tree-dialect";
    static final String REVISION_KEY = "firth.tree-revision";

    /** The sequence number of the commit that a manifest was written for, whether or not that landed. */
    static final String SEQUENCE_KEY = "firth.tree-sequence";

    private Ids() {}

    static int statsOf(int fieldId) {
        return 10_000 + 200 * fieldId;
    }
}
