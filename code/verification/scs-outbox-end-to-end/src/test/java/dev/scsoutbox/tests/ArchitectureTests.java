package dev.scsoutbox.tests;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules between the modules, and the public names. */
class ArchitectureTests {

    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(location -> location.contains("/libs/"))
            .importPackages("dev.scsoutbox");

    private static final String[] STORES = {"..jdbc..", "..mongodb..", "java.sql..", "org.bson.."};
    private static final String[] BROKERS = {"..kafka..", "..rabbit..", "..amqp..", "com.rabbitmq.."};

    private static DescribedPredicate<JavaClass> in(String module) {
        return DescribedPredicate.describe(
                "in " + module,
                type -> type.getSource().orElseThrow().getUri().toString().contains("/scs-outbox-" + module + "/"));
    }

    private static boolean isPublic(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }

    private static Stream<JavaClass> api() {
        return LIBRARY.stream()
                .filter(type -> !type.getPackageName().contains(".internal"))
                .filter(type -> isPublic(type)
                        && type.getEnclosingClass()
                                .map(ArchitectureTests::isPublic)
                                .orElse(true));
    }

    @Test
    void coreKnowsNoStoreBrokerOrMeterRegistry() {
        noClasses()
                .that(in("core").or(in("serialization")))
                .should()
                // The one place that decides what an error may say has to know the JDK's SQL exceptions.
                .dependOnClassesThat(resideInAnyPackage(STORES)
                        .and(DescribedPredicate.not(JavaClass.Predicates.assignableTo(SQLException.class)))
                        .or(resideInAnyPackage(BROKERS))
                        .or(resideInAPackage("io.micrometer..")))
                .check(LIBRARY);
    }

    @Test
    void storesAndSendersDoNotKnowEachOther() {
        noClasses()
                .that()
                .resideInAnyPackage(STORES)
                .should()
                .dependOnClassesThat(resideInAnyPackage(BROKERS).or(resideInAPackage("..internal.binder..")))
                .check(LIBRARY);
        noClasses()
                .that()
                .resideInAnyPackage(BROKERS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(STORES)
                .check(LIBRARY);
    }

    @Test
    void thePlugInNeedsOnlyConnect() {
        classes()
                .that(in("debezium"))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("java..", "org.apache.kafka..", "org.jspecify..", "dev.scsoutbox.debezium")
                .check(LIBRARY);
    }

    @Test
    void theInternalPackagesHaveNoCycles() {
        slices().matching("dev.scsoutbox.internal.(*)..")
                .should()
                .beFreeOfCycles()
                .check(LIBRARY);
    }

    @Test
    void thePublicTypesAreTheDocumentedOnes() throws IOException {
        Stream<String> documented = Files.readAllLines(Path.of("../../../docs/api.md")).stream()
                .filter(line -> line.startsWith("| `dev.scsoutbox"))
                .map(line -> line.split("\\|"))
                .flatMap(cells ->
                        Stream.of(cells[2].split(",")).map(type -> (cells[1] + "." + type).replaceAll("[` ]", "")));

        assertThat(api().filter(JavaClass::isTopLevelClass).map(JavaClass::getName))
                .containsExactlyInAnyOrderElementsOf(documented.toList());
    }

    @Test
    void noPublicSignatureShowsAnInternalType() {
        assertThat(api().flatMap(type -> type.getMembers().stream())
                        .filter(ArchitectureTests::isPublic)
                        .filter(member -> member.getAllInvolvedRawTypes().stream()
                                .anyMatch(type -> type.getName().startsWith("dev.scsoutbox.internal"))))
                .isEmpty();
    }
}
