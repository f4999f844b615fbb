package dev.scsoutbox.config;

import net.javacrumbs.shedlock.core.LockProvider;

/** The lock provider of the relay and of retention. It is wrapped, so that it is no bean of the application's. */
public record OutboxLock(LockProvider provider, String taskName) {}
