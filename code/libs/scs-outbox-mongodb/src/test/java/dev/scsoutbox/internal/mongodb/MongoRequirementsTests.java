package dev.scsoutbox.internal.mongodb;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.bson.Document;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MongoRequirementsTests {

    @ParameterizedTest
    @CsvSource({
        "db:27017, ferretdb, FerretDB",
        "a.b.eu-west-1.docdb.amazonaws.com:27017, version, Amazon DocumentDB",
        "a.mongo.cosmos.azure.com:10255, version, Azure Cosmos DB"
    })
    void namesAServerThatOnlyAnswersLikeMongoDb(String host, String buildField, String name) {
        assertThatThrownBy(() -> MongoRequirements.refuseLookAlikes(
                        new Document("hosts", List.of(host)), new Document(buildField, "1")))
                .hasMessageContaining("is " + name);
    }
}
