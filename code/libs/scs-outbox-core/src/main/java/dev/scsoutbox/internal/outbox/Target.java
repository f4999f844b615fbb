package dev.scsoutbox.internal.outbox;

/**
 * One way from the application to a database. Several may lead to the same one.
 *
 * @param name what operators call its outbox
 * @param resourceKey what the application's transactions bind their connection or session under
 * @param database a {@code DataSource} or {@code MongoDatabaseFactory} that leads there whatever the tenant is
 * @param isDefault whether it is the one that the application reaches with no tenant set
 */
public record Target(String name, Object resourceKey, Object database, boolean isDefault) {

    public static final String DEFAULT = "default";
}
