@NullMarked
package io.icewake.sink.internal.upkeep;

import org.jspecify.annotations.NullMarked;
