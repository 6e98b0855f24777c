package dev.firth.cli;

import java.util.Map;

/**
 * What a command is given besides its flags.
 *
 * @param json whether results and errors go to stdout as JSON
 */
record Session(Console console, Map<String, String> environment, boolean json) {}
