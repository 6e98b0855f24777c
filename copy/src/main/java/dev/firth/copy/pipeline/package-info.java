/**
 * Runs steps in the order of their dependencies. A step is a function from a {@link dev.firth.copy.pipeline.Scope} to
 * its work, and is applied twice: before anything runs, with earlier outputs unknown, to find all that is wrong with
 * the files at once, and again when its turn comes. So what is checked is what runs.
 */
package dev.firth.copy.pipeline;
