@NullMarked
package io.icewake.sink.internal.mirror;

import org.jspecify.annotations.NullMarked;
