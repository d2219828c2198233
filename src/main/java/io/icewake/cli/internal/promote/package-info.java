@NullMarked
package io.icewake.cli.internal.promote;

import org.jspecify.annotations.NullMarked;
