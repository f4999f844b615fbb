package dev.scsoutbox.internal.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Small facts that all instances of an outbox share, by kind and name. Each call commits by itself. */
public interface SharedState {

    Optional<String> get(String kind, String name);

    /** The contents of all facts of this kind. */
    List<String> all(String kind);

    void remove(String kind, String name);

    void put(String kind, String name, String content);

    /** Returns the content that is stored afterwards, which is another instance's if that came first. */
    String putIfAbsent(String kind, String name, String content);

    /** The destinations of the pending messages, by their binding. It reads all of them. */
    Map<String, Set<String>> pendingBindings();

    /**
     * A name made of the database's name and the outbox's name in it. It is short enough to be used as a fact's name.
     */
    String place();

    /** The outbox's table or collection as the settings name it, unless that is the default. */
    Optional<String> ownTableName();
}
