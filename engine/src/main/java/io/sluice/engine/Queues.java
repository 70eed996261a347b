package io.sluice.engine;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** How busy the process's workers are. After a reload, two engines may each have a queue of one name; they add up. */
public final class Queues {
    private static final Set<Lane> OPEN = ConcurrentHashMap.newKeySet();

    public record Depth(long waiting, long running) {
        Depth plus(Depth other) {
            return new Depth(waiting + other.waiting, running + other.running);
        }
    }

    private Queues() {}

    /** By the name that a refusal gives the queue. */
    public static Map<String, Depth> depths() {
        return OPEN.stream().collect(Collectors.toMap(Lane::work, Lane::depth, Depth::plus));
    }

    static void opened(Lane lane) {
        OPEN.add(lane);
    }

    static void closed(Lane lane) {
        OPEN.remove(lane);
    }
}
