package dev.scsoutbox.internal.actuator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.OutboxStatus;
import dev.scsoutbox.store.Backlog;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * Carries out an operator's changes, and reports the result of each. The report is based on the outbox's status after
 * the change, so it mentions anything that still stops the messages, such as a pause.
 */
record Changes(OutboxOperations operations, Supplier<Verdict> verdicts) {

    private static final String UNKNOWN = " No destination of this name is known.";

    Outcome retry(Request request) {
        if (request.allowing("id", "destination").hasFirstOf("id", "destination")) {
            return onMessage(request, operations::retry, "Its back-off is over.");
        }
        return onDestination(
                request, operations::retryAll, count -> "The back-off of " + Words.count(count, "group") + " is over.");
    }

    Outcome requeue(Request request) {
        if (request.allowing("id", "destination").hasFirstOf("id", "destination")) {
            return onMessage(request, operations::requeue, "It is at the back of the outbox.");
        }
        return onDestination(
                request,
                operations::requeueAll,
                count -> Words.count(count, "dead letter") + " went to the back of the outbox.");
    }

    Outcome park(Request request) {
        String reason =
                requireNonNullElse(request.allowing("id", "reason").optional("reason"), "Parked by an operator");
        return onMessage(request, id -> operations.park(id, reason), "It is a dead letter now.");
    }

    Outcome release(Request request) {
        return onDestination(
                request.allowing("destination"),
                operations::release,
                count -> "Its pending messages may go out under the present settings.");
    }

    Outcome resume(Request request) {
        return onDestination(
                request.allowing("destination"),
                operations::resume,
                count -> count > 0 ? "The pause is lifted." : "There was no such pause.");
    }

    Outcome pause(Request request) {
        String name = request.allowing("destination").required("destination").strip();
        boolean known = name.equals(Backlog.ALL) || verdicts.get().states().containsKey(name);
        if (!operations.pause(name)) {
            return new Outcome(0, "It was paused already.");
        }
        return new Outcome(
                1, known ? "Paused on every instance." : "The pause is stored, but stops nothing yet." + UNKNOWN);
    }

    Outcome delete(String id) {
        operations.deleteDeadLetter(id);
        return new Outcome(1, "The dead letter is deleted.");
    }

    private Outcome onMessage(Request request, Consumer<String> change, String done) {
        String id = request.required("id");
        String destination = operations.message(id).destination();
        change.accept(id);
        return new Outcome(1, done + obstacle(destination));
    }

    private Outcome onDestination(Request request, ToIntFunction<String> change, IntFunction<String> done) {
        String name = request.required("destination").strip();
        int count = change.applyAsInt(name);
        String obstacle = obstacle(name);
        return new Outcome(count, done.apply(count) + (count > 0 && obstacle.equals(UNKNOWN) ? "" : obstacle));
    }

    /** Returns a sentence that says what stops the destination's messages from going out now, or an empty string. */
    private String obstacle(String name) {
        Verdict verdict;
        try {
            verdict = verdicts.get();
        } catch (RuntimeException e) {
            // The change is made, and must be reported and logged as made.
            return " The outbox's status can't be read at the moment.";
        }
        List<OutboxStatus.Destination> all = requireNonNull(verdict.status()).destinations();
        if (verdict.state() == State.DISCONNECTED || verdict.state() == State.UNATTENDED) {
            return " " + verdict.description();
        }
        if (name.equals(Backlog.ALL)) {
            long paused = all.stream().filter(OutboxStatus.Destination::paused).count();
            return paused == 0
                    ? ""
                    : " Another pause, by an operator or a property, still stops " + Words.count(paused, "destination")
                            + ".";
        }
        return all.stream()
                .filter(each -> each.name().equals(name))
                .findAny()
                .map(destination -> destination.pausedBy() == null
                        ? ""
                        : " Nothing goes out to " + name
                                + switch (destination.pausedBy()) {
                                    case OPERATOR -> " while it is paused.";
                                    case ALL -> " while all destinations are paused.";
                                    case PROPERTY ->
                                        " while scs-outbox.publishing.paused or paused-destinations pauses it.";
                                })
                .orElse(UNKNOWN);
    }
}
