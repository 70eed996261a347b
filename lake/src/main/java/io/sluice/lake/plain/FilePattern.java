package io.sluice.lake.plain;

import io.sluice.storage.StorePaths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for the paths of files. {@code *} is any text within a name, {@code **} is any number of folders, and
 * <code>{name}</code> is text within a name that becomes a column, as the {@code column=value} folders on the way do.
 */
public final class FilePattern {
    /** A path as the folder before its first wildcard, and the pattern for what is below that. */
    public record Split(String folder, Optional<FilePattern> pattern) {}

    private record Step(String text, Pattern regex, List<String> columns) {
        boolean takesAnyName() {
            return text.equals("*") || text.matches("([^*{}]+=)?(\\*|\\{[^}]*})");
        }
    }

    private static final String ANY_FOLDERS = "**";
    private static final Pattern WILDCARD = Pattern.compile("[*{}]");
    private static final Pattern TOKEN = Pattern.compile("\\*|\\{([\\p{L}_][\\p{L}\\p{N}_]*)}|[^*{}]+");

    private final String text;
    private final List<Step> head = new ArrayList<>();

    /** What follows {@code **}; empty without one. */
    private final List<Step> tail = new ArrayList<>();

    /** The placeholders, and keys such as the one in <code>dt={day}</code>: no folder gives a column by these names. */
    private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** Throws an {@link IllegalArgumentException} for a malformed pattern. */
    public static Split split(String path) {
        Matcher wildcard = WILDCARD.matcher(path);
        if (!wildcard.find()) {
            return new Split(path, Optional.empty());
        }
        int slash = path.lastIndexOf('/', wildcard.start());
        return new Split(
                path.substring(0, Math.max(0, slash)), Optional.of(new FilePattern(path.substring(slash + 1))));
    }

    @SuppressWarnings("ReferenceEquality") // which list is being filled
    private FilePattern(String text) {
        this.text = text;
        List<Step> steps = head;
        for (String name : text.split("/", -1)) {
            if (name.startsWith(ANY_FOLDERS) && steps == head) {
                steps = tail;
                if (!name.equals(ANY_FOLDERS)) {
                    steps.add(step(name.substring(1)));
                }
            } else {
                steps.add(step(name));
            }
        }
        if (steps.isEmpty()) {
            steps.add(step("*"));
        }
    }

    /** The text of each column in a file's path, outermost first; empty if the file does not match. */
    public Optional<Map<String, String>> matchFile(String path) {
        List<String> names = List.of(path.split("/", -1));
        int between = names.size() - head.size() - tail.size();
        if (between < 0 || (between > 0 && tail.isEmpty())) {
            return Optional.empty();
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            int inTail = i - head.size() - between;
            Step step = i < head.size() ? head.get(i) : inTail >= 0 ? tail.get(inTail) : null;
            if (!read(names.get(i), step, i < names.size() - 1, values)) {
                return Optional.empty();
            }
        }
        return Optional.of(values);
    }

    /** The values that all matching files below a folder have; empty if no file below it can match. */
    public Optional<Map<String, String>> matchFolder(String path) {
        List<String> names = path.isEmpty() ? List.of() : List.of(path.split("/", -1));
        if (tail.isEmpty() && names.size() >= head.size()) {
            return Optional.empty();
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            if (!read(names.get(i), i < head.size() ? head.get(i) : null, true, values)) {
                return Optional.empty();
            }
        }
        return Optional.of(values);
    }

    /** Whether the pattern leads into folders below this one and is not choosy about them. */
    public boolean takesAllBelow(String folder) {
        int depth = folder.isEmpty() ? 0 : folder.split("/", -1).length;
        int folderSteps = tail.isEmpty() ? head.size() - 1 : head.size();
        return (!tail.isEmpty() || depth < folderSteps)
                && head.subList(Math.min(depth, folderSteps), folderSteps).stream()
                        .allMatch(Step::takesAnyName);
    }

    @Override
    public String toString() {
        return text;
    }

    private boolean read(String name, @Nullable Step step, boolean folder, Map<String, String> values) {
        if (isHidden(name, folder) && (step == null || step.text().charAt(0) != name.charAt(0))) {
            return false;
        }
        if (step != null) {
            Matcher match = step.regex().matcher(name);
            if (!match.matches()) {
                return false;
            }
            for (int i = 0; i < step.columns().size(); i++) {
                String value = StorePaths.unescape(match.group(i + 1));
                if (!values.computeIfAbsent(step.columns().get(i), column -> value)
                        .equals(value)) {
                    return false;
                }
            }
        }
        if (folder) {
            HivePath.values("", name + "/").forEach((column, value) -> {
                if (!taken.contains(column) && values.keySet().stream().noneMatch(column::equalsIgnoreCase)) {
                    values.put(column, value);
                }
            });
        }
        return true;
    }

    private static boolean isHidden(String name, boolean folder) {
        return folder ? !HivePath.isVisibleFolder(name) : HivePath.isHidden(name);
    }

    private Step step(String name) {
        if (name.isEmpty() || name.equals("..")) {
            throw new IllegalArgumentException("a pattern must end in a file's name, and cannot hold // or ..");
        }
        StringBuilder regex = new StringBuilder();
        List<String> columns = new ArrayList<>();
        Matcher token = TOKEN.matcher(name);
        boolean afterWildcard = false;
        for (int at = 0; at < name.length(); at = token.end()) {
            if (!token.region(at, name.length()).lookingAt()) {
                throw new IllegalArgumentException(
                        "braces in a pattern must hold a column's name of letters, digits and _, as in {year}");
            }
            String column = token.group(1);
            boolean wildcard = column != null || token.group().equals("*");
            if (wildcard && afterWildcard) {
                throw new IllegalArgumentException(
                        "wildcards in a pattern need text between them, as in {year}-{month},"
                                + " and ** can only stand once, at the start of a name");
            }
            afterWildcard = wildcard;
            if (column != null) {
                columns.add(taken.stream()
                        .filter(column::equalsIgnoreCase)
                        .findFirst()
                        .orElse(column));
                taken.add(column);
            }
            regex.append(column != null ? "(.+?)" : wildcard ? ".*" : Pattern.quote(token.group()));
        }
        if (!columns.isEmpty()) {
            taken.addAll(HivePath.values("", name + "/").keySet());
        }
        return new Step(name, Pattern.compile(regex.toString(), Pattern.DOTALL), columns);
    }
}
