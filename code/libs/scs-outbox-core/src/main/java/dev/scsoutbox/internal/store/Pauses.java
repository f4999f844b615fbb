package dev.scsoutbox.internal.store;

import dev.scsoutbox.store.Backlog;

/** Operators' pauses, which the relay learns from {@link Backlog#paused}. Each method returns whether it changed anything. */
public record Pauses(SharedState state) {

    private static final String KIND = "paused";

    public boolean pause(String destination) {
        boolean running = state.get(KIND, destination).isEmpty();
        state.putIfAbsent(KIND, destination, destination);
        return running;
    }

    public boolean resume(String destination) {
        boolean paused = state.get(KIND, destination).isPresent();
        state.remove(KIND, destination);
        return paused;
    }
}
