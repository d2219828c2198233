@NullMarked
package io.icewake.sink.internal.options;

import org.jspecify.annotations.NullMarked;
