package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.Stretch;
import java.util.List;

/** A statement for each queue, which any database can run. */
record StandardQueues(Database database, MessageTable messages, StateTable state, SurveyQuery surveyQuery)
        implements Queues {
    @Override
    public Backlog survey() {
        return database.call(() -> database.jdbc().query(surveyQuery.sql(), SurveyQuery::read));
    }

    @Override
    public Listing list(List<Stretch> stretches) {
        return database.call(() -> new Listing(
                stretches.stream()
                        .map(stretch -> messages.list(stretch.destination(), stretch.heldIn(), stretch.limit()))
                        .toList(),
                state.claimants().stream().findAny().orElse(null)));
    }

    /** Ignores {@code durably}, because these servers are expected to write every commit to disk. */
    @Override
    public void delete(List<Selection> selections, boolean durably) {
        database.runUnlocked(() -> selections.forEach(messages::delete));
    }
}
