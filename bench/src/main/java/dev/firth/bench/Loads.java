package dev.firth.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.DoubleStream;

/** Loads random tables from one server as fast as it answers, and checks every reply. */
final class Loads {
    /** @param seconds how long each request took */
    record Turn(double perSecond, double[] seconds) {}

    private final RestClient client;
    private final List<String> locations;
    private final List<byte[]> checked = new ArrayList<>();

    /** Loads each table once. */
    Loads(RestClient client, List<String> metadataLocations) throws IOException {
        this.client = client;
        this.locations = metadataLocations;
        for (int table = 0; table < locations.size(); table++) {
            byte[] reply = client.load(table);
            check(reply, locations.get(table));
            checked.add(reply);
        }
    }

    /** Throws unless the reply is that metadata file, with the whole history. */
    static void check(byte[] reply, String location) throws IOException {
        JsonNode table = RestClient.parse(reply);
        if (!table.path("metadata-location").asText().equals(location)
                || Lake.deltaVersion(table.path("metadata")) != Lake.HISTORY
                || table.at("/metadata/snapshots").size() != Lake.HISTORY) {
            throw new IOException("A reply is not " + location + " with " + Lake.HISTORY + " snapshots");
        }
    }

    Turn run(int connections, int seconds) throws IOException, InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(connections);
        long start = System.nanoTime();
        Callable<double[]> connection = () -> loadUntil(start + seconds * 1_000_000_000L);
        try {
            List<Future<double[]>> done = threads.invokeAll(Collections.nCopies(connections, connection));
            double elapsed = (System.nanoTime() - start) / 1e9;
            DoubleStream.Builder all = DoubleStream.builder();
            for (Future<double[]> times : done) {
                Arrays.stream(times.get()).forEach(all);
            }
            double[] times = all.build().toArray();
            return new Turn(times.length / elapsed, times);
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } finally {
            threads.shutdownNow();
        }
    }

    private double[] loadUntil(long end) throws IOException {
        DoubleStream.Builder times = DoubleStream.builder();
        for (long start = System.nanoTime(); start - end < 0; start = System.nanoTime()) {
            int table = ThreadLocalRandom.current().nextInt(locations.size());
            byte[] reply = client.load(table);
            times.add((System.nanoTime() - start) / 1e9);
            // Parsing every reply would time the client.
            if (!Arrays.equals(reply, checked.get(table))) {
                check(reply, locations.get(table));
            }
        }
        return times.build().toArray();
    }
}
