/** Row filters: a small part of SQL, parsed by Firth so that it means the same on every side and is never run as text. */
package dev.firth.rows.filter;
