package dev.scsoutbox.servers;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.bson.Document;
import org.springframework.util.Assert;
import org.springframework.util.function.SingletonSupplier;

/** A real MongoDB server. It keeps its address and its data when it is killed and started again. */
public final class MongoServer implements AutoCloseable {

    private static final Supplier<MongoServer> SHARED = SingletonSupplier.of(() -> new MongoServer(true).start());
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private final int port = Loopback.freePort();
    private final boolean replicated;
    private final Server server;
    private final MongoClient client = MongoClients.create(uri("admin") + "&serverSelectionTimeoutMS=2000");

    /** Prepares a replica set of one member, or a standalone server, that is not running yet. */
    public MongoServer(boolean replicated) {
        this.replicated = replicated;
        String options =
                "--setParameter enableTestCommands=1 --wiredTigerCacheSizeGB 1" + (replicated ? " --replSet rs" : "");
        this.server = Containers.areWanted()
                ? Containers.prepare("mongo:8.0", 27017, port, Map.of(), options.split(" "))
                : new Program(
                        "mongodb",
                        (workspace, programs) -> workspace.start(
                                List.of("%s/mongod --dbpath . --nounixsocket --bind_ip %s --port %d %s"
                                        .formatted(programs, Loopback.HOST, port, options)
                                        .split(" ")),
                                Map.of()));
    }

    /** A replica set that starts when it is first used. */
    public static MongoServer shared() {
        return SHARED.get();
    }

    public MongoServer start() {
        MongoDatabase admin = client.getDatabase("admin");
        server.start(() -> {
            Document hello = admin.runCommand(new Document("hello", 1));
            if (replicated && !hello.containsKey("setName")) {
                admin.runCommand(new Document("replSetInitiate", new Document()));
            }
            Assert.state(hello.getBoolean("isWritablePrimary"), "It is no primary yet");
        });
        return this;
    }

    public void kill() {
        server.kill();
    }

    public MongoDatabase newDatabase() {
        return client.getDatabase("db" + DATABASES.incrementAndGet());
    }

    public MongoClient client() {
        return client;
    }

    public String uri(String database) {
        return "mongodb://%s:%d/%s?directConnection=true".formatted(Loopback.HOST, port, database);
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }
}
