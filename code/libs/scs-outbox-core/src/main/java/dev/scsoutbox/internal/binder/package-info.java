/** How the outbox reaches a broker through a binder. For the library's own binder modules; applications don't use these types. */
@NullMarked
package dev.scsoutbox.internal.binder;

import org.jspecify.annotations.NullMarked;
