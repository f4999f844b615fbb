package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.outbox.Target;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** Finds the application's data sources that have an outbox. */
final class DataSources {

    private DataSources() {}

    /**
     * Returns the listed data sources by bean name, with the primary first. If none are listed, it returns only the
     * primary.
     */
    static Map<String, DataSource> find(ListableBeanFactory beans, List<String> listed) {
        if (listed.isEmpty()) {
            return Map.of(
                    Target.DEFAULT,
                    bound(beans.getBeanProvider(DataSource.class).getIfAvailable(() -> {
                        throw new OutboxConfigurationException(
                                "The application has no DataSource. The outbox is for blocking applications, and can't use R2DBC.",
                                "Set spring.datasource.url, or define a DataSource bean.");
                    })));
        }
        List<String> known = List.of(beans.getBeanNamesForType(DataSource.class));
        DataSource primary = beans.getBeanProvider(DataSource.class).getIfUnique();
        Map<String, DataSource> found = new LinkedHashMap<>();
        listed.stream()
                .map(name -> {
                    Optional<String> bean = known.contains(name)
                            ? Optional.of(name)
                            : known.stream().filter(name::equalsIgnoreCase).findFirst();
                    OutboxConfigurationException.check(
                            bean.isPresent(),
                            "jdbc.data-sources",
                            name,
                            "names of DataSource beans, which are " + known);
                    return bean.orElseThrow();
                })
                .sorted(Comparator.comparing(name -> !beans.getBean(name).equals(primary)))
                .forEach(name -> found.put(name, bound(beans.getBean(name, DataSource.class))));
        return found;
    }

    /**
     * Returns the data source under which a transaction manager binds its connection. For a
     * {@code TransactionAwareDataSourceProxy}, that is the proxy's target.
     */
    static DataSource bound(DataSource dataSource) {
        return dataSource instanceof TransactionAwareDataSourceProxy proxy
                ? requireNonNull(proxy.getTargetDataSource())
                : dataSource;
    }
}
