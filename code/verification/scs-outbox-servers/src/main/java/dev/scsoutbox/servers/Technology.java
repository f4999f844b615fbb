package dev.scsoutbox.servers;

import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** What an application under test may use. The rest is on the class path too, but is not auto-configured. */
public enum Technology {
    SQL("\\.(jdbc|sql)\\."),
    JPA("\\.(hibernate|jpa)\\."),
    FLYWAY("boot\\.flyway\\."),
    LIQUIBASE("boot\\.liquibase\\."),
    MONGODB("\\.mongodb\\."),
    NAMASTACK("io\\.namastack\\."),
    MODULITH("\\.modulith\\."),
    RABBIT("boot\\.(amqp|rabbitmq)\\."),
    KAFKA_STREAMS("\\.kafka\\.streams\\."),
    METRICS("boot\\.micrometer\\."),
    TRACING("boot\\.micrometer\\.tracing\\."),
    SECURITY("boot\\.security\\."),
    WEB("boot\\.(actuate|health|http|reactor\\.netty|restclient|servlet|tomcat|webflux|webmvc)\\.");

    /** Lists their names. Without it, nothing is left out. */
    public static final String PROPERTY = "tests.technologies";

    private final Pattern packages;

    Technology(String packages) {
        this.packages = Pattern.compile(packages);
    }

    static final class Filter implements AutoConfigurationImportFilter, EnvironmentAware {

        private String used = "";

        @Override
        public void setEnvironment(Environment environment) {
            used = environment.getProperty(PROPERTY, Arrays.toString(values()));
        }

        @Override
        public boolean[] match(@Nullable String[] classes, AutoConfigurationMetadata metadata) {
            boolean[] wanted = new boolean[classes.length];
            for (int i = 0; i < classes.length; i++) {
                String name = classes[i];
                wanted[i] = name == null
                        || Stream.of(values())
                                .allMatch(each -> used.contains(each.name())
                                        || !each.packages.matcher(name).find());
            }
            return wanted;
        }
    }
}
