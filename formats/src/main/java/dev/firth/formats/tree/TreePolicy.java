package dev.firth.formats.tree;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;

/**
 * How the next tree is written. None of it is needed to read one.
 *
 * @param folder for new manifests
 * @param rootFiles how many data files the root may list before they are flushed to a leaf
 * @param leafFiles how many a leaf gets at most
 * @param updateVectors from how many new vectors in one leaf a column update is written; 0 for never, since only Firth
 *     reads those
 */
public record TreePolicy(Dialect dialect, Location folder, int rootFiles, int leafFiles, int updateVectors) {
    public static final int ROOT_FILES = 256;
    public static final int LEAF_FILES = 50_000;
    public static final int UPDATE_VECTORS = 32;

    public TreePolicy {
        if (rootFiles < 0 || leafFiles < 1 || leafFiles > Mumbling.MOST_POSITIONS || updateVectors < 0) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "A tree cannot have " + rootFiles + " files in its root and " + leafFiles + " in a leaf",
                    "Give a leaf from 1 to " + Mumbling.MOST_POSITIONS + " files");
        }
    }
}
