/** What an application can plug into publishing. */
@NullMarked
package dev.scsoutbox.publish;

import org.jspecify.annotations.NullMarked;
