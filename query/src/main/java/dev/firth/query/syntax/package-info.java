/** SQL text in Snowflake's spelling, as statements of tokens. No error repeats a text, since any may be a secret. */
package dev.firth.query.syntax;
