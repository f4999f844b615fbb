package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.model.Projections;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import org.bson.BsonBinary;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.BsonTimestamp;
import org.bson.conversions.Bson;

/** Converts between messages and documents. */
public final class MessageDocuments {

    /** The bytes of a document's headers and payload, as an expression. */
    public static final Bson SIZE =
            BsonDocument.parse("{$sum: [{$binarySize: '$headers'}, {$binarySize: '$payload'}]}");

    /** What {@link #toSummary} reads, and what a dead letter adds. */
    public static final Bson SUMMARY = Projections.fields(
            Projections.include(
                    "bindingName",
                    "destination",
                    "capturedAt",
                    "headers",
                    "parked",
                    "parkedAt",
                    "reason",
                    "errorClass",
                    "attempts"),
            Projections.computed("size", SIZE));

    private MessageDocuments() {}

    /**
     * The position is an empty timestamp, which the server replaces by a unique and increasing one. A counter document
     * would make concurrent transactions conflict.
     */
    static BsonDocument toDocument(NewMessage message) {
        return new BsonDocument("_id", new BsonString(message.id()))
                .append(MessageCollection.POSITION, new BsonTimestamp())
                .append("bindingName", new BsonString(message.bindingName()))
                .append(MessageCollection.CAPTURED_AT, new BsonDateTime(System.currentTimeMillis()))
                .append(MessageCollection.DESTINATION, new BsonString(message.destination()))
                .append("headers", new BsonString(message.headers()))
                .append("payload", new BsonBinary(message.payload()))
                .append(MessageCollection.HELD_IN, new BsonInt64(Selection.NOT_HELD))
                .append(MessageCollection.SIZE, new BsonInt32(message.headers().length() + message.payload().length));
    }

    /** A document that was spoilt by hand gets empty headers, so that the relay holds it as unreadable. */
    static StoredMessage toMessage(BsonDocument document, String destination) {
        boolean whole = document.isString("_id")
                && document.isBinary("payload")
                && document.isDateTime(MessageCollection.CAPTURED_AT);
        return new StoredMessage(
                positionOf(document),
                text(document, "_id"),
                text(document, "bindingName"),
                destination,
                whole
                        ? Instant.ofEpochMilli(document.getDateTime(MessageCollection.CAPTURED_AT)
                                .getValue())
                        : Instant.EPOCH,
                whole ? text(document, "headers") : "",
                whole ? document.getBinary("payload").getData() : new byte[0]);
    }

    private static String text(BsonDocument document, String field) {
        return document.get(field) instanceof BsonString text ? text.getValue() : "";
    }

    static long positionOf(BsonDocument document) {
        return document.getTimestamp(MessageCollection.POSITION).getValue() ^ Long.MIN_VALUE;
    }

    public static NewMessage toNewMessage(BsonDocument document) {
        return new NewMessage(
                text(document, "_id"),
                text(document, "bindingName"),
                text(document, MessageCollection.DESTINATION),
                document.isBinary("payload") ? text(document, "headers") : "",
                document.getBinary("payload", new BsonBinary(new byte[0])).getData());
    }

    public static Summary toSummary(BsonDocument document) {
        return new Summary(
                text(document, "_id"),
                text(document, "bindingName"),
                text(document, MessageCollection.DESTINATION),
                time(document, MessageCollection.CAPTURED_AT),
                text(document, "headers"),
                document.getNumber(MessageCollection.SIZE).longValue(),
                document.getNumber(MessageCollection.HELD_IN, new BsonInt64(Selection.NOT_HELD))
                        .longValue());
    }

    /**
     * When a document was stored, by the server's clock and to the second. A document of InditexTech's scs-outbox has
     * only the application's time of capture, so that is returned instead.
     */
    static Instant storedAt(BsonDocument document) {
        return document.get(MessageCollection.POSITION) instanceof BsonTimestamp position && position.getInc() >= 0
                ? Instant.ofEpochSecond(Integer.toUnsignedLong(position.getTime()))
                : time(document, MessageCollection.CAPTURED_AT);
    }

    public static Instant time(BsonDocument document, String field) {
        return document.get(field) instanceof BsonDateTime time ? Instant.ofEpochMilli(time.getValue()) : Instant.EPOCH;
    }
}
