@NullMarked
package io.icewake.sink.internal.kind;

import org.jspecify.annotations.NullMarked;
