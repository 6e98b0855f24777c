/** From the address that a user writes to an open source: connections, formats and their detection. */
package dev.firth.rows.address;
