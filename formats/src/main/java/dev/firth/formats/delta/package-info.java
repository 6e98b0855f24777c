/**
 * A Delta table as a list of files at one version, and as a stream of commits.
 *
 * <p>A snapshot is a checkpoint and the commits after it. The commits are read twice. The first pass keeps, for each
 * path, only a 128-bit key and the position of the action that wins. The second pass streams the checkpoint's files that
 * no commit touched, then the winning actions. Memory therefore grows with the commits since the checkpoint, by about
 * 110 bytes a file, and not with the table.
 *
 * <p>A writer loads a {@code TableHead}, which has every action whole, and commits a {@code Transaction}, which holds the
 * commits in between against its own. Below that, a {@code Commit} takes actions of any kind and makes one conditional
 * put, for a writer that chooses its own versions. Neither knows how the data files were made.
 *
 * <p>A tree table's checkpoint is an action in a commit, and names a metadata tree. A {@code Segment} finds it, and a
 * {@code TreeVersion} lays the later commits over the tree, by path alone. A commit that writes a tree need not log its
 * files, so whatever follows commits gets them from {@code UnloggedFiles}. A {@code TreeCommit} is the tree's part in one
 * attempt of a transaction.
 *
 * <p>Delta Kernel names the log's files, chooses the checkpoint, decodes vector addresses and writes the sample table.
 * The actions are parsed here, because Kernel's scan is too slow for a bridge (see {@code docs/performance.md}) and
 * rejects tables that other readers accept, such as those with a blank line in a commit or a {@code void} column.
 */
package dev.firth.formats.delta;
