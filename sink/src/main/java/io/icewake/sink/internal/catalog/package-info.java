@NullMarked
package io.icewake.sink.internal.catalog;

import org.jspecify.annotations.NullMarked;
