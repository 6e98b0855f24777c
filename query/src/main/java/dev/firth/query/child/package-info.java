/**
 * A child JVM that holds no credential of its parent's, and asks it for whatever it needs over their pipes. {@link
 * dev.firth.query.child.Child} is the parent's end, and {@link dev.firth.query.child.Link} the child's. Queries and
 * jobs both run so.
 */
package dev.firth.query.child;
