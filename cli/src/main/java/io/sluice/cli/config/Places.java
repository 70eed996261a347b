package io.sluice.cli.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Where a file's keys stand, so that a fault found after loading can be given its line. */
public final class Places {
    /**
     * Where a value is, or would be.
     *
     * @param path the keys that lead to it in the {@link Config}, and positions in lists
     * @param key the keys alone, dotted
     */
    record Place(List<String> path, String key, int line) {
        static final Place TOP = new Place(List.of(), "", 1);

        Place child(String name, int childLine) {
            return new Place(below(name), key.isEmpty() ? name : key + "." + name, childLine);
        }

        Place item(int position, int itemLine) {
            return new Place(below(Integer.toString(position)), key, itemLine);
        }

        private List<String> below(String step) {
            return Stream.concat(path.stream(), Stream.of(step)).toList();
        }
    }

    private final Path file;
    private final Map<List<String>, Place> places;

    Places(Path file, Map<List<String>, Place> places) {
        this.file = file;
        this.places = Map.copyOf(places);
    }

    /** Whether the file has no key at all. */
    public boolean isEmpty() {
        return places.isEmpty();
    }

    /** Whether the file has a key, even if its value could not be loaded. */
    public boolean has(List<String> path) {
        return places.containsKey(path);
    }

    /** The keys below one at the top, even those whose values could not be loaded. */
    List<String> keysBelow(String key) {
        return places.keySet().stream()
                .filter(path -> path.size() == 2 && path.getFirst().equals(key))
                .map(List::getLast)
                .sorted()
                .toList();
    }

    /** Blames as much of a path, such as {@code [routes, 2, table]}, as the file has. */
    public Fault blame(List<String> path, String cause) {
        int length = path.size();
        while (length > 0 && !places.containsKey(path.subList(0, length))) {
            length--;
        }
        return blame(places.getOrDefault(path.subList(0, length), Place.TOP), cause);
    }

    Fault blame(Place place, String cause) {
        return new Fault(file, place.line(), place.key(), cause.strip().replaceAll("\\s*\\R\\s*", " "));
    }
}
