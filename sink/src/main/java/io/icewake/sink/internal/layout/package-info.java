/** The columns and partitioning of a target that has field ids of its own. */
@NullMarked
package io.icewake.sink.internal.layout;

import org.jspecify.annotations.NullMarked;
