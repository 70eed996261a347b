package io.sluice.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks, warms and times one cell at a time. */
record Trial(Server sluice, Server peer, Load load) {
    private static final int CHECKED_REQUESTS = 2;
    /** Sluice builds some indexes only for a request that keeps coming. */
    private static final int REPEATS = 3;

    private static final int MAX_WARM_UPS = 5;
    private static final int CURSORS = 64;

    /** The same requests, in each server's spelling. */
    private record Requests(List<String> sluice, List<String> peer) {}

    Outcome run(Cell cell, List<List<String>> draws) throws InterruptedException {
        try {
            return measure(cell, draws);
        } catch (IOException e) {
            return new Outcome.Failed(cell.name(), String.valueOf(e.getMessage()));
        }
    }

    private Outcome measure(Cell cell, List<List<String>> draws) throws IOException, InterruptedException {
        sluice.awaitBuilds();
        long start = System.nanoTime();
        Requests requests = cell.laterPage()
                ? laterPages(cell, draws.subList(0, CURSORS))
                : new Requests(
                        draws.stream().map(cell::sluicePath).toList(),
                        draws.stream().map(cell::peerPath).toList());
        JsonNode cold = sluice.get(requests.sluice().get(0));
        double readySeconds = (warmUp(firstHalf(requests.sluice())) - start) / 1e9;
        check(requests, cold);

        Load.Rate ours = load.run(sluice, secondHalf(requests.sluice()));
        if (ours.engines().contains("cache")) {
            throw new IOException("Sluice answered from its result cache");
        }
        sluice.awaitBuilds();
        Load.Rate theirs = load.run(peer, secondHalf(requests.peer()));
        return new Outcome.Timed(cell.name(), ours.perSecond(), theirs.perSecond(), ours.engines(), readySeconds);
    }

    private static List<String> firstHalf(List<String> paths) {
        return paths.subList(0, paths.size() / 2);
    }

    /** The timed requests are not those of the warm-up, so an index of just those values is of no help. */
    private static List<String> secondHalf(List<String> paths) {
        return paths.subList(paths.size() / 2, paths.size());
    }

    private Requests laterPages(Cell cell, List<List<String>> draws) throws IOException, InterruptedException {
        Requests requests = new Requests(new ArrayList<>(), new ArrayList<>());
        for (List<String> drawn : draws) {
            JsonNode page = sluice.get(cell.sluicePath(drawn));
            sluice.awaitBuilds();
            if (page.has("nextLink")) {
                URI link = URI.create(page.get("nextLink").asText());
                requests.sluice().add(link.getRawPath() + "?" + link.getRawQuery());
                JsonNode rows = page.get("value");
                List<String> values = new ArrayList<>(drawn);
                values.set(
                        values.size() - 1, rows.get(rows.size() - 1).get("id").asText());
                requests.peer().add(cell.peerPath(values));
            }
        }
        if (requests.sluice().size() < CHECKED_REQUESTS) {
            throw new IOException("too few of the first pages have a nextLink");
        }
        return requests;
    }

    /** Repeats the requests until they start no more builds, and gives the time at which the last build ended. */
    private long warmUp(List<String> paths) throws IOException, InterruptedException {
        sluice.awaitBuilds();
        long ready = System.nanoTime();
        for (int i = 1; i <= REPEATS; i++) {
            sluice.get(paths.get(i % paths.size()));
            if (sluice.awaitBuilds()) {
                ready = System.nanoTime();
            }
        }
        Load brief = new Load(load.connections(), load.duration().dividedBy(5));
        for (int round = 0; round < MAX_WARM_UPS; round++) {
            brief.run(sluice, paths);
            if (!sluice.awaitBuilds()) {
                break;
            }
            ready = System.nanoTime();
        }
        return ready;
    }

    /** Also fills the peer's cache of footers. */
    private void check(Requests requests, JsonNode cold) throws IOException {
        boolean sawRows = false;
        for (int i = 0; i < CHECKED_REQUESTS; i++) {
            String path = requests.sluice().get(i);
            JsonNode expected = peer.get(requests.peer().get(i));
            if (i == 0) {
                requireSame("cold " + path, cold, expected);
            }
            requireSame("warm " + path, sluice.get(path), expected);
            sawRows |= !expected.path("value").isEmpty();
        }
        if (!sawRows) {
            throw new IOException("the checked answers have no rows to compare");
        }
    }

    private static void requireSame(String request, JsonNode ours, JsonNode theirs) throws IOException {
        Optional<String> difference = Answers.difference(ours, theirs);
        if (difference.isPresent()) {
            throw new IOException("the answers differ for " + request + ": " + difference.get());
        }
    }
}
