/** What Iceberg's protocol and Firth's own API share: a request, its caller, its reply, and a failure as a status. */
package dev.firth.server.http;
