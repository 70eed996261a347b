package io.sluice.server.route;

import io.sluice.model.Names;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A route's path. It is matched against decoded segments, so a value may hold an encoded slash, and its text matches in
 * any case, as in ASP.NET and Azure Functions.
 */
record PathTemplate(List<Segment> segments) {
    /** Sluice's own, which a route must not hide. */
    private static final Set<String> RESERVED = Set.of("catalog", "health", "metrics", "ready", "sql");

    private static final Pattern PARAMETER = Pattern.compile("\\{([^{}]*)}");

    /** Text with a parameter between each two pieces. Only the first and the last piece may be empty. */
    record Segment(List<String> pieces, List<String> names) {
        /** Each value is as short as it can be, but not empty. */
        boolean match(String text, Map<String, String> values) {
            String first = pieces.getFirst();
            if (names.isEmpty()) {
                return text.equalsIgnoreCase(first);
            }
            int at = first.length();
            int end = text.length() - pieces.getLast().length();
            if (!has(text, 0, first) || !has(text, end, pieces.getLast())) {
                return false;
            }
            for (int i = 0; i < names.size() - 1; i++) {
                int next = at + 1;
                while (next < end && !has(text, next, pieces.get(i + 1))) {
                    next++;
                }
                if (next >= end) {
                    return false;
                }
                values.put(names.get(i), text.substring(at, next));
                at = next + pieces.get(i + 1).length();
            }
            if (at >= end) {
                return false;
            }
            values.put(names.getLast(), text.substring(at, end));
            return true;
        }

        /** Higher for one that matches less. */
        int strictness() {
            return names.isEmpty()
                    ? Integer.MAX_VALUE
                    : pieces.stream().mapToInt(String::length).sum();
        }

        private static boolean has(String text, int at, String piece) {
            return text.regionMatches(true, at, piece, 0, piece.length());
        }
    }

    /** Of two that match one path, the one that is stricter in the first segment where they differ comes first. */
    static final Comparator<PathTemplate> STRICTEST_FIRST = Comparator.comparing(
            template -> template.segments.stream()
                    .mapToInt(segment -> -segment.strictness())
                    .toArray(),
            Arrays::compare);

    /** Throws an {@link IllegalArgumentException} that names the fault. */
    static PathTemplate parse(String path) {
        if (path.contains("?}")) {
            throw new IllegalArgumentException(
                    "A parameter in the path is always given. For an optional one, add a route without it.");
        }
        if (!path.startsWith("/") || path.contains("?") || path.contains("#") || path.contains("//")) {
            throw new IllegalArgumentException(
                    "A route's path starts with / and has no ?, # or empty segment. Declare the"
                            + " query string's names under `parameters`.");
        }
        PathTemplate template = new PathTemplate(Stream.of(path.split("/", -1))
                .filter(text -> !text.isEmpty())
                .map(PathTemplate::segment)
                .toList());
        if (Set.copyOf(template.names()).size() < template.names().size()) {
            throw new IllegalArgumentException("The path has one parameter twice. Give each its own name.");
        }
        if (isReserved(template.segments.stream()
                .map(segment -> String.join("{}", segment.pieces()))
                .toList())) {
            throw new IllegalArgumentException(path + " is Sluice's own path. Choose another.");
        }
        return template;
    }

    static boolean isReserved(List<String> path) {
        return path.size() == 1 && RESERVED.contains(path.getFirst());
    }

    List<String> names() {
        return segments.stream().flatMap(segment -> segment.names().stream()).toList();
    }

    /** Equal for two that match the same paths. */
    String shape() {
        return segments.stream()
                .map(segment -> String.join("{}", segment.pieces()))
                .collect(Collectors.joining("/"))
                .toLowerCase(Locale.ROOT);
    }

    /** Says whether a path of as many segments matches, and if so has put its values into the map. */
    boolean match(List<String> path, Map<String, String> values) {
        for (int i = 0; i < segments.size(); i++) {
            if (!segments.get(i).match(path.get(i), values)) {
                values.clear();
                return false;
            }
        }
        return true;
    }

    private static Segment segment(String text) {
        List<String> pieces = List.of(PARAMETER.split(text, -1));
        List<String> names =
                PARAMETER.matcher(text).results().map(found -> found.group(1)).toList();
        if (pieces.stream().anyMatch(piece -> piece.contains("{") || piece.contains("}"))) {
            throw new IllegalArgumentException(
                    "The braces in " + Names.quote(text) + " do not pair up. Write a parameter as {name}.");
        }
        if (names.size() > 1 && pieces.subList(1, pieces.size() - 1).contains("")) {
            throw new IllegalArgumentException(
                    "Two parameters in " + Names.quote(text) + " have no text between them.");
        }
        for (String name : names) {
            if (name.isBlank()
                    || name.startsWith("*")
                    || name.startsWith("$")
                    || name.contains(":")
                    || name.contains("=")) {
                throw new IllegalArgumentException("Write a parameter as {name}, not as "
                        + Names.quote("{" + name + "}") + ". Its type and default go under `parameters`.");
            }
        }
        return new Segment(pieces, names);
    }
}
