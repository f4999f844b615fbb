package dev.scsoutbox.tests;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.SqlServer;
import org.junit.jupiter.api.Nested;

class SqlStoreContractTests {

    abstract static class On extends AppStoreContract {

        private final SqlServer server;
        private final String[] settings;

        On(SqlServer server, String... settings) {
            this.server = server;
            this.settings = settings;
        }

        @Override
        void configure(App.Builder builder) {
            SqlStore.on(server).configure(builder);
            builder.with(settings);
        }
    }

    @Nested
    class Postgres extends On {
        Postgres() {
            super(SqlServer.POSTGRESQL);
        }
    }

    @Nested
    class PostgresWithoutAutoCommit extends On {
        PostgresWithoutAutoCommit() {
            super(SqlServer.POSTGRESQL, "spring.datasource.hikari.auto-commit=false");
        }
    }

    @Nested
    class MariaDb extends On {
        MariaDb() {
            super(SqlServer.MARIADB);
        }
    }

    @Nested
    class MariaDbReadingUncommittedRows extends On {
        MariaDbReadingUncommittedRows() {
            super(SqlServer.MARIADB, "spring.datasource.hikari.transaction-isolation=TRANSACTION_READ_UNCOMMITTED");
        }
    }

    @Nested
    class MySql extends On {
        MySql() {
            super(SqlServer.MYSQL);
        }
    }

    @Nested
    class H2 extends On {
        H2() {
            super(SqlServer.H2);
        }
    }

    @Nested
    class Hsqldb extends On {
        Hsqldb() {
            super(SqlServer.HSQLDB);
        }
    }
}
