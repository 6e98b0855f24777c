/** What the clients share. It is public only because those of Glue and Hive live in class loaders of their own. */
package dev.firth.links.spi;
