/** The {@code firth} command: flags in, text or JSON and an exit code out. The work is done by the modules below. */
package dev.firth.cli;
