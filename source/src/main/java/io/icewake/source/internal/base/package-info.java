@NullMarked
package io.icewake.source.internal.base;

import org.jspecify.annotations.NullMarked;
