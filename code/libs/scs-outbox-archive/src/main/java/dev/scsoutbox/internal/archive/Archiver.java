package dev.scsoutbox.internal.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.RowContent;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.relay.RelayListener;
import dev.scsoutbox.store.StoredMessage;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.messaging.MessageHeaders;

/** Archives each page in one go, and message by message only if one of them is refused. */
final class Archiver implements RelayListener {

    private static final int MAX_CONTENT_TYPE = 256;

    /** Limits how many destinations write to the archive at once, so that connections are left for the application. */
    private final PerOutbox<Semaphore> writers = new PerOutbox<>(outbox -> new Semaphore(2, true));

    private final PerOutbox<ArchiveStore> stores;
    private final MessageCodec codec;
    private final Predicate<String> excluded;
    private final Function<OutboxMessage, @Nullable String> jsonForms;

    Archiver(
            PerOutbox<ArchiveStore> stores,
            MessageCodec codec,
            Predicate<String> excluded,
            Function<OutboxMessage, @Nullable String> jsonForms) {
        this.stores = stores;
        this.codec = codec;
        this.excluded = excluded;
        this.jsonForms = jsonForms;
    }

    @Override
    public void published(Outbox outbox, List<Delivery> published) {
        if (excluded.test(published.get(0).stored().destination())) {
            return;
        }
        List<ArchivedMessage> messages = published.stream().map(this::describe).toList();
        writers.of(outbox).acquireUninterruptibly();
        try {
            write(stores.of(outbox), messages);
        } finally {
            writers.of(outbox).release();
        }
    }

    private static void write(ArchiveStore store, List<ArchivedMessage> messages) {
        try {
            store.insert(messages);
        } catch (DataIntegrityViolationException ofPage) {
            DataIntegrityViolationException failure = null;
            for (ArchivedMessage message : messages) {
                try {
                    insertAlone(store, message);
                } catch (DataIntegrityViolationException e) {
                    failure = e;
                }
            }
            if (failure != null) {
                throw failure;
            }
        }
    }

    private static void insertAlone(ArchiveStore store, ArchivedMessage message) {
        try {
            store.insert(List.of(message));
        } catch (DuplicateKeyException redelivered) {
            // The message was already archived when it was first published.
        } catch (DataIntegrityViolationException e) {
            if (message.json() == null) {
                throw e;
            }
            // Databases limit the depth, the size and the numbers of JSON, so try again without the JSON form.
            insertAlone(store, message.withoutJson());
        }
    }

    private ArchivedMessage describe(Delivery published) {
        Object header = published.message().getHeaders().get(MessageHeaders.CONTENT_TYPE);
        String contentType = null;
        if (header != null) {
            String text = header instanceof byte[] bytes ? new String(bytes, UTF_8) : header.toString();
            contentType =
                    text.substring(0, Math.min(text.length(), MAX_CONTENT_TYPE)).replace('\0', '\uFFFD');
        }
        StoredMessage stored = published.stored();
        RowContent content = codec.decode(stored.destination(), stored.headers(), stored.payload());
        boolean placed = published.offset() >= 0;
        return new ArchivedMessage(
                stored,
                Archive.keyHash(stored.destination(), content.searchKey()),
                placed ? Long.valueOf(published.partition()) : null,
                placed ? Long.valueOf(published.offset()) : null,
                contentType,
                content.engine(),
                jsonForms.apply(published.message()));
    }
}
