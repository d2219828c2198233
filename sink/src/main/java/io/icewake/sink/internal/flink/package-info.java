@NullMarked
package io.icewake.sink.internal.flink;

import org.jspecify.annotations.NullMarked;
