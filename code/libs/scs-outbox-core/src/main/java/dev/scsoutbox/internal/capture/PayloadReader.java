package dev.scsoutbox.internal.capture;

/** Marks a bean that looks at payloads after their capture. Where there is one, a row keeps the object beside its record's bytes. */
public interface PayloadReader {}
