@NullMarked
package io.icewake.sink.internal.filter;

import org.jspecify.annotations.NullMarked;
