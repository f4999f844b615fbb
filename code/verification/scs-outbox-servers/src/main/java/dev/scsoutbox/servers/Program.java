package dev.scsoutbox.servers;

import java.nio.file.Path;
import java.util.function.BiFunction;

/** A server from the programs that {@code scripts/servers} finds. */
final class Program implements Server {

    private final Workspace workspace;
    private final Path programs;
    private final BiFunction<Workspace, Path, Process> launcher;

    Program(String name, BiFunction<Workspace, Path, Process> launcher) {
        this.programs = Workspace.programs(name);
        this.workspace = new Workspace(name);
        this.launcher = launcher;
    }

    @Override
    public void start(Runnable check) {
        workspace.awaitReady(launcher.apply(workspace, programs), check);
    }

    @Override
    public void kill() {
        workspace.killAll();
    }

    @Override
    public void close() {
        workspace.close();
    }

    @Override
    public String log() {
        return workspace.log();
    }
}
