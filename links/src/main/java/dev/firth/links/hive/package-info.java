/** Hive Metastore over Thrift. These classes load apart, with the jars in {@code bundled/hive}. */
package dev.firth.links.hive;
