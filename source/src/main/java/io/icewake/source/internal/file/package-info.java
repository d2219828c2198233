@NullMarked
package io.icewake.source.internal.file;

import org.jspecify.annotations.NullMarked;
