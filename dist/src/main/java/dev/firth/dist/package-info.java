/** Packs the release at the end of a build. Not shipped. */
package dev.firth.dist;
