@NullMarked
package io.icewake.sink.internal.schedule;

import org.jspecify.annotations.NullMarked;
