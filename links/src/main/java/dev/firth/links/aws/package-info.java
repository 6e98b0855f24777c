/** Glue, and signing for AWS. These classes load apart, with the jars in {@code bundled/aws}. */
package dev.firth.links.aws;
