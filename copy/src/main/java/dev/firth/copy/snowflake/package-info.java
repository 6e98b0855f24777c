/** Decides whether a copy to or from Snowflake is direct or staged, and runs the direct ones. */
package dev.firth.copy.snowflake;
