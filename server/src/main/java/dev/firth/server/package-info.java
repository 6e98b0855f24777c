/**
 * The HTTP side of {@code firth serve}: Iceberg's REST protocol at {@code /iceberg}, {@code /health}, and what
 * the package {@code api} answers.
 *
 * <p>One list of routes decides what is answered and what the configuration tells clients that they may call.
 */
package dev.firth.server;
