package dev.scsoutbox.chaos;

/** What an instance reports ten times a second. The slowest commit is since the last report. */
record Stats(
        long commits,
        long slowestCommitMillis,
        long published,
        int threads,
        long leases,
        long collections,
        long heapMegabytes) {}
