@NullMarked
package io.icewake.source.internal.table;

import org.jspecify.annotations.NullMarked;
