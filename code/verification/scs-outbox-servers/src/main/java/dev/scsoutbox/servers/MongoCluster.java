package dev.scsoutbox.servers;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bson.Document;

/** Several MongoDB processes that work together. They run from local programs, since they must reach each other. */
public final class MongoCluster implements AutoCloseable {

    private final Workspace workspace = new Workspace("mongodb-cluster");
    private final Path programs = Workspace.programs("mongodb");
    private final Map<String, Process> processes = new HashMap<>();
    private final List<String> addresses = new ArrayList<>();

    private MongoCluster() {}

    public static boolean isAvailable() {
        return !Containers.areWanted();
    }

    /** A replica set of a primary, a secondary and an arbiter. */
    public static MongoCluster withAnArbiter() {
        MongoCluster cluster = new MongoCluster();
        List<String> members =
                Stream.generate(() -> cluster.mongod("--replSet rs")).limit(3).toList();
        cluster.initiate(
                members.get(0),
                "rs",
                List.of(
                        member(0, members.get(0)),
                        member(1, members.get(1)).append("priority", 0),
                        member(2, members.get(2)).append("arbiterOnly", true)));
        return cluster;
    }

    /** A router before one shard, which is also the configuration server. */
    public static MongoCluster sharded() {
        MongoCluster cluster = new MongoCluster();
        String shard = cluster.mongod("--replSet config --configsvr");
        cluster.initiate(shard, "config", List.of(member(0, shard)));
        String router = cluster.start("mongos --configdb config/" + shard);
        Collections.reverse(cluster.addresses);
        run(router, new Document("transitionFromDedicatedConfigServer", 1));
        return cluster;
    }

    /** Leads to the primary, or to the router. */
    public String uri(String database) {
        return "mongodb://%s/%s?directConnection=true".formatted(addresses.get(0), database);
    }

    public Document administer(Document command) {
        return run(addresses.get(0), command);
    }

    /** Sends a signal, such as {@code STOP}, to the secondary. */
    public void signalSecondary(String name) {
        Workspace.signal(requireNonNull(processes.get(addresses.get(1))), name);
    }

    @Override
    public void close() {
        workspace.close();
    }

    private String mongod(String options) {
        String directory = "data" + addresses.size();
        workspace.run(List.of("mkdir", directory), Map.of());
        return start("mongod --wiredTigerCacheSizeGB 0.25 --dbpath " + directory + " " + options);
    }

    private String start(String command) {
        int port = Loopback.freePort();
        String address = Loopback.HOST + ":" + port;
        Process process = workspace.start(
                List.of("%s/%s --nounixsocket --bind_ip %s --port %d"
                        .formatted(programs, command, Loopback.HOST, port)
                        .split(" ")),
                Map.of());
        workspace.awaitReady(process, () -> run(address, new Document("ping", 1)));
        processes.put(address, process);
        addresses.add(address);
        return address;
    }

    private void initiate(String primary, String name, List<Document> members) {
        run(
                primary,
                new Document(
                        "replSetInitiate",
                        new Document("_id", name)
                                .append("members", members)
                                .append(
                                        "settings",
                                        new Document("electionTimeoutMillis", 1000)
                                                .append("heartbeatIntervalMillis", 200))));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> run(primary, new Document("hello", 1)).getBoolean("isWritablePrimary"));
    }

    private static Document member(int id, String address) {
        return new Document("_id", id).append("host", address);
    }

    private static Document run(String address, Document command) {
        try (MongoClient client = MongoClients.create("mongodb://" + address
                + "/?directConnection=true&heartbeatFrequencyMS=500&serverSelectionTimeoutMS=2000")) {
            return client.getDatabase("admin").runCommand(command);
        }
    }
}
