package dev.firth.formats.tree;

import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/**
 * A live file, and where its entry is in one tree.
 *
 * @param leaf absent for an entry of the root
 * @param row the entry's position in the leaf, from 0
 */
public record Located(TreeFile file, @Nullable Location leaf, int row) {}
