package dev.firth.storage;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The IAM policy that narrows a session to some folders of S3.
 *
 * @param aws whether AWS judges it. Look-alikes know neither its escapes nor its key service
 * @param partition as in an ARN
 * @param write whether all its folders may be written
 * @param writable folders inside them that may be written even if not
 */
record SessionPolicy(boolean aws, String partition, boolean write, List<Location> writable) {
    /** The limit of STS, in characters. */
    static final int LONGEST = 2048;

    private static final String READ = "\"s3:GetObject\"";
    private static final String WRITE =
            "\"s3:PutObject\",\"s3:DeleteObject\",\"s3:AbortMultipartUpload\",\"s3:ListMultipartUploadParts\"";

    /** Why no policy can name this folder and no other, or null if one can. */
    @Nullable
    String obstacle(Location folder) {
        String name = folder.toString();
        if (!aws && (name.contains("*") || name.contains("?") || name.contains("${"))) {
            return "this server would take the *, ? or ${ in its name for a pattern";
        }
        return fits(List.of(folder)) ? null : "its name is too long for a session policy";
    }

    /** Groups that each fit in one policy, with the folders in their order. */
    List<List<Location>> split(List<Location> folders) {
        List<List<Location>> groups = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= folders.size(); end++) {
            if (end == folders.size() || !fits(folders.subList(start, end + 1))) {
                groups.add(List.copyOf(folders.subList(start, end)));
                start = end;
            }
        }
        return groups;
    }

    String toJson(List<Location> folders) {
        List<String> objects = new ArrayList<>();
        Map<String, List<String>> prefixes = new LinkedHashMap<>();
        for (Location folder : folders) {
            objects.add(objectsIn(folder));
            prefixes.computeIfAbsent(bucket(folder), absent -> new ArrayList<>())
                    .add('"' + below(folder) + '"');
        }
        List<String> written = writable.stream()
                .filter(inner -> folders.stream().anyMatch(inner::isWithin))
                .map(this::objectsIn)
                .toList();
        List<String> statements = new ArrayList<>();
        statements.add(allow(write ? READ + ',' + WRITE : READ, String.join(",", objects), ""));
        if (!written.isEmpty()) {
            statements.add(allow(WRITE, String.join(",", written), ""));
        }
        prefixes.forEach((bucket, patterns) -> {
            // The listing of a whole bucket has no prefix for a condition to match.
            String condition = patterns.contains("\"*\"") ? "" : like("s3:prefix", String.join(",", patterns));
            statements.add(allow("\"s3:ListBucket\"", '"' + bucket + '"', condition));
        });
        if (aws) {
            // S3 uses a bucket's KMS key in the caller's name.
            statements.add(allow(
                    write || !written.isEmpty() ? "\"kms:Decrypt\",\"kms:GenerateDataKey\"" : "\"kms:Decrypt\"",
                    "\"*\"",
                    like("kms:ViaService", "\"s3.*\"")));
        }
        return "{\"Version\":\"2012-10-17\",\"Statement\":[" + String.join(",", statements) + "]}";
    }

    private String objectsIn(Location folder) {
        return '"' + bucket(folder) + '/' + below(folder) + '"';
    }

    private String bucket(Location folder) {
        return "arn:" + partition + ":s3:::" + literal(folder.authority());
    }

    /** The slash keeps orders2 out of a lease for orders. */
    private String below(Location folder) {
        return folder.key().isEmpty() ? "*" : literal(folder.key()) + "/*";
    }

    private boolean fits(List<Location> folders) {
        return toJson(folders).length() <= LONGEST;
    }

    private static String allow(String actions, String resources, String condition) {
        return "{\"Effect\":\"Allow\",\"Action\":[" + actions + "],\"Resource\":[" + resources + ']' + condition + '}';
    }

    private static String like(String key, String patterns) {
        return ",\"Condition\":{\"StringLike\":{\"" + key + "\":[" + patterns + "]}}";
    }

    /** The inside of a JSON string that matches this text alone. In ASCII, since STS takes little else. */
    private String literal(String text) {
        StringBuilder literal = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (aws && (c == '*' || c == '?' || c == '$')) {
                literal.append("${").append(c).append('}');
            } else if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                literal.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                literal.append(c);
            }
        }
        return literal.toString();
    }
}
