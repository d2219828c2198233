/** Compares a replica with its source, by readers and a reading of the marker that are its own. */
@org.jspecify.annotations.NullMarked
package io.icewake.sink.internal.verify;
