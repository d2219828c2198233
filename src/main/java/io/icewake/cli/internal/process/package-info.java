@NullMarked
package io.icewake.cli.internal.process;

import org.jspecify.annotations.NullMarked;
