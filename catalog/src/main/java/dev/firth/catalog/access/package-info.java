/**
 * Who is asking, what they are granted, and what they did; and the secrets that the store keeps. {@code Accounts} makes
 * a {@code Principal} of a credential, and {@code Rights} tells what its {@code Grants} amount to on an entry.
 */
package dev.firth.catalog.access;
