/** Equality keys, the tables that hold those of deletes, and the indexes of those of data files. */
@NullMarked
package io.icewake.source.internal.keys;

import org.jspecify.annotations.NullMarked;
