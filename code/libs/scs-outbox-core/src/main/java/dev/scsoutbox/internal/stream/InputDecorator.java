package dev.scsoutbox.internal.stream;

/** Stands between a binder and an input binding's channel. */
public interface InputDecorator {

    /** Returns what the binder should deliver to: the target itself, or a channel in front of it. */
    Object decorate(String binding, Object target);
}
