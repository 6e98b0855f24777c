package dev.firth.storage;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed settings file: {@code key=value} lines for all buckets, then sections such as {@code [s3://bucket]}.
 *
 * @param sections by the root of their bucket or container
 */
record SettingsFile(SettingsLayer common, Map<Location, SettingsLayer> sections) {
    private static final Pattern SECTION = Pattern.compile("\\[([^\\]]*)]\\s*(?:[#;].*)?");
    private static final Pattern QUOTED = Pattern.compile("(?:\"([^\"]*)\"|'([^']*)'|“([^”]*)”)\\s*(?:[#;].*)?");
    private static final Pattern COMMENT = Pattern.compile("(?:^|\\s+)#.*");

    static SettingsFile read(Path file) {
        return parse(file.toString(), decode(file));
    }

    static SettingsFile parse(String file, String text) {
        SettingsLayer common = new SettingsLayer(file);
        Map<Location, SettingsLayer> sections = new LinkedHashMap<>();
        SettingsLayer layer = common;
        Location bucket = null;
        int number = 0;
        for (String raw : text.lines().toList()) {
            number++;
            String where = "line " + number + " of " + file;
            String line = raw.replaceAll("[\\uFEFF\\u200B]", "")
                    .replace('\u00A0', ' ')
                    .strip();
            if (line.startsWith("[")) {
                bucket = bucket(line, where);
                layer = new SettingsLayer("the section at " + where);
                if (sections.put(bucket, layer) != null) {
                    throw SettingsErrors.badSection(where, "repeats an earlier one");
                }
            } else if (!line.isEmpty() && !line.startsWith("#") && !line.startsWith(";")) {
                Setting setting = SettingsLayer.keyOf(line.replaceFirst("^export\\s+", ""), where);
                if (bucket != null && !setting.appliesTo(bucket.scheme())) {
                    throw SettingsErrors.badValue(
                            setting, where, "does not apply to " + bucket, "Move it above the first section");
                }
                layer.put(setting, unquote(setting, SettingsLayer.valueOf(line), where), where);
            }
        }
        return new SettingsFile(common, sections);
    }

    private static Location bucket(String line, String where) {
        Matcher section = SECTION.matcher(line);
        Location bucket;
        try {
            bucket = section.matches() ? Location.parse(section.group(1).strip()) : null;
        } catch (FirthException invalid) {
            bucket = null;
        }
        if (bucket == null || bucket.isLocal() || !bucket.key().isEmpty()) {
            throw SettingsErrors.badSection(where, "does not name a whole bucket or container");
        }
        return bucket;
    }

    private static String unquote(Setting setting, String value, String where) {
        Matcher quoted = QUOTED.matcher(value);
        if (quoted.matches()) {
            for (int group = 1; group <= quoted.groupCount(); group++) {
                if (quoted.group(group) != null) {
                    return quoted.group(group).strip();
                }
            }
        }
        if (value.startsWith("\"") || value.startsWith("'")) {
            throw SettingsErrors.badValue(setting, where, "has unbalanced quotes", "Quote the whole value or none");
        }
        return COMMENT.matcher(value).replaceFirst("");
    }

    static String decode(Path file) {
        byte[] bytes = SettingsText.read(file, reason -> SettingsErrors.unreadableFile(file, reason));
        try {
            return SettingsText.charset(bytes)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            // An old code page, most likely in a comment. In a key or a credential, the byte is refused later.
            return new String(bytes, StandardCharsets.ISO_8859_1);
        }
    }
}
