package dev.scsoutbox.operations;

import dev.scsoutbox.store.Hold;
import java.util.List;

/**
 * Why a message is held and what to do about it, in words.
 *
 * @param cause what is wrong, as far as the kind of error tells
 * @param cure what mends that
 * @param runbook the runbook's entry for the hold's reason
 */
public record Advice(String cause, String cure, String runbook) {

    private record Known(String errors, String cause, String cure) {}

    /** By a pattern for the simple name of the error's class. */
    private static final List<Known> KNOWN = List.of(
            new Known(
                    "InvalidRecordException",
                    "The broker finds the record invalid. Most often a compacted topic needs a key, and the message has none.",
                    "Give such messages a key, and park this one. Or stop compacting the topic, and retry."),
            new Known(
                    "Record(Batch)?TooLargeException",
                    "The record is larger than its topic allows.",
                    "Raise the topic's max.message.bytes, and retry."),
            new Known(
                    "InvalidTimestampException",
                    "The record's timestamp is further from the broker's time than its topic allows.",
                    "Raise the topic's message.timestamp.before.max.ms or after.max.ms, and retry."),
            new Known(
                    "NoSuchPartition",
                    "The message names a partition that its topic lacks.",
                    "Add partitions, or release the destination."),
            new Known(
                    "UnknownTopicOrPartitionException",
                    "The topic is missing, and nothing is set to create it.",
                    "Create the topic."),
            new Known(
                    ".*AuthorizationException",
                    "The broker denies the application access.",
                    "Grant the right that the log names."),
            new Known(
                    ".*Authentication.*Exception",
                    "The broker refuses the application's credentials.",
                    "Correct them, and deploy."),
            new Known(
                    "PushedBack",
                    "RabbitMQ did not accept the message. One of its queues may be full.",
                    "Let the queue's consumers catch up, or raise its limit."),
            new Known(
                    "Unroutable",
                    "The message reaches no RabbitMQ queue.",
                    "Bind a queue, or list the destination in scs-outbox.rabbit.drop-unroutable."));

    static Advice on(Hold.Reason reason, String errorClass) {
        Advice general = switch (reason) {
            case REFUSED ->
                new Advice(
                        "The broker or a serializer rejects the message.",
                        "The log has the error. Mend its cause, and retry.",
                        "Mend the topic, and retry. If the others can't wait, park the message and requeue it later, out of order.");
            case UNREACHABLE ->
                new Advice(
                        "The broker, a partition or a schema registry can't be reached.",
                        "The log says which. Bring it back.",
                        "Nothing is lost, and the destination drains by itself when the cause is mended. A retry ends the back-off.");
            case INCOMPATIBLE ->
                new Advice(
                        "The instance that tried lacks " + errorClass + ".",
                        "Deploy a version that has it.",
                        "Finish the deploy. After a rollback, release the destination.");
            case UNREADABLE ->
                new Advice(
                        "The stored message can't be read or grouped.",
                        "Restore its class or engine, mend the key generator, or repair the row.",
                        "Deploy the fix, or park the message.");
        };
        String error = errorClass.replaceFirst(".*[.$]", "");
        return KNOWN.stream()
                .filter(known -> reason != Hold.Reason.INCOMPATIBLE && error.matches(known.errors()))
                .findFirst()
                .map(known -> new Advice(known.cause(), known.cure(), general.runbook()))
                .orElse(general);
    }
}
