@NullMarked
package io.icewake.cli.internal.replicas;

import org.jspecify.annotations.NullMarked;
