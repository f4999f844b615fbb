/** Real servers on loopback, each started and stopped by the JVM that uses it. */
@NullMarked
package dev.scsoutbox.servers;

import org.jspecify.annotations.NullMarked;
