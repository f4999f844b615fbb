package dev.scsoutbox.servers;

import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A database on one of the servers. */
public record SqlDatabase(SqlServer server, String url, String username) {

    /** Opens a connection for each statement. */
    public JdbcTemplate jdbc() {
        return new JdbcTemplate(new DriverManagerDataSource(url, username, ""));
    }

    /** What points a Spring Boot application at it. */
    public Map<String, Object> properties() {
        return Map.of("spring.datasource.url", url, "spring.datasource.username", username);
    }
}
