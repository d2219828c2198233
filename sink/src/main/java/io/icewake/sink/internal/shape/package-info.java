/** What {@code --columns} asks for: the choice, names and masks of columns. */
@NullMarked
package io.icewake.sink.internal.shape;

import org.jspecify.annotations.NullMarked;
