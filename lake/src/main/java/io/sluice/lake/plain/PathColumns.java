package io.sluice.lake.plain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import io.sluice.storage.ObjectInfo;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that a pattern takes from paths, typed by some of those paths, and what a filter says about a path. */
public final class PathColumns {
    private final FilePattern pattern;
    private final Map<String, Set<String>> sampled = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Field> fields;

    public PathColumns(FilePattern pattern, List<ObjectInfo> sample) {
        this.pattern = pattern;
        this.fields = gather(sample, sampled).stream()
                .map(name -> PartitionColumn.inferPadded(name, textsOf(name)).field())
                .toList();
    }

    public boolean isEmpty() {
        return fields.isEmpty();
    }

    /** What a filter asks of the paths alone. Every row that passes the filter passes this too. */
    public Condition relax(Condition filter) {
        return replaceTests(filter, test -> {
            Scalar term = termOf(test);
            return columnOf(term).filter(fields::contains).isPresent() ? test : Condition.ALWAYS;
        });
    }

    /** What is left of a condition once some values are known. It keeps a test that it cannot decide. */
    public Condition given(Condition condition, Map<String, String> written) {
        return replaceTests(
                condition,
                test -> columnOf(termOf(test))
                        .filter(fields::contains)
                        .flatMap(field -> written.entrySet().stream()
                                .filter(entry -> entry.getKey().equalsIgnoreCase(field.name()))
                                .findFirst()
                                .flatMap(entry -> fit(field, Set.of(entry.getValue()))
                                        .map(column -> Conditions.of(passes(test, column.valueOf(entry.getValue()))))))
                        .orElse(test));
    }

    /** The values of these files. Throws what {@code misfit} makes of a path that does not fit the columns. */
    Partitioning of(List<ObjectInfo> files, BiFunction<ObjectInfo, String, SluiceException> misfit) {
        Map<String, Set<String>> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : gather(files, texts)) {
            if (!sampled.containsKey(name)) {
                throw misfit.apply(
                        firstWhere(files, written -> written.containsKey(name)),
                        "has a folder for the column '" + name + "'");
            }
        }
        List<PartitionColumn> columns = new ArrayList<>();
        for (Field field : fields) {
            columns.add(fit(field, texts.getOrDefault(field.name(), Set.of()))
                    .orElseThrow(() -> misfit.apply(
                            firstWhere(
                                    files,
                                    written -> Stream.ofNullable(written.get(field.name()))
                                            .anyMatch(text ->
                                                    fit(field, Set.of(text)).isEmpty())),
                            "has a value of '%s' in its path that is no %s".formatted(field.name(), field.type()))));
        }
        return new Partitioning(columns, files.stream().collect(Collectors.toMap(ObjectInfo::path, this::written)));
    }

    /** The same text for files with the same values in their paths, however many there are of each. */
    List<String> distinctValues(List<ObjectInfo> files) {
        return files.stream()
                .map(file -> written(file).toString())
                .distinct()
                .sorted()
                .toList();
    }

    private ObjectInfo firstWhere(List<ObjectInfo> files, Predicate<Map<String, String>> test) {
        return files.stream()
                .filter(file -> test.test(written(file)))
                .findFirst()
                .orElse(files.getFirst());
    }

    /** Adds the files' values to {@code texts}, and gives the columns in order of appearance. */
    private List<String> gather(List<ObjectInfo> files, Map<String, Set<String>> texts) {
        List<String> names = new ArrayList<>();
        for (ObjectInfo file : files) {
            pattern.matchFile(file.path()).orElseThrow().forEach((name, text) -> {
                if (!texts.containsKey(name)) {
                    names.add(name);
                }
                texts.computeIfAbsent(name, key -> new HashSet<>()).add(text);
            });
        }
        return names;
    }

    private Map<String, String> written(ObjectInfo file) {
        Map<String, String> written = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        written.putAll(pattern.matchFile(file.path()).orElseThrow());
        return written;
    }

    private Set<String> textsOf(String column) {
        return requireNonNull(sampled.get(column));
    }

    /** Empty if the texts are not all of the column's type. */
    private Optional<PartitionColumn> fit(Field field, Set<String> texts) {
        if (field.type() == Primitive.STRING) {
            return Optional.of(PartitionColumn.ofText(field.name(), texts));
        }
        Set<String> all = new HashSet<>(textsOf(field.name()));
        all.addAll(texts);
        return Optional.of(PartitionColumn.inferPadded(field.name(), all))
                .filter(column -> column.field().equals(field));
    }

    private static Condition replaceTests(Condition condition, UnaryOperator<Condition> replacement) {
        return switch (condition) {
            case Condition.And and ->
                Conditions.and(and.parts().stream()
                        .map(part -> replaceTests(part, replacement))
                        .toList());
            case Condition.Or or ->
                Conditions.or(or.parts().stream()
                        .map(part -> replaceTests(part, replacement))
                        .toList());
            default -> replacement.apply(condition);
        };
    }

    private static Scalar termOf(Condition test) {
        return test instanceof Condition.In in ? in.term() : ((Condition.Contains) test).term();
    }

    /** The column that a term is, or whose date it takes a part of. */
    private static Optional<Field> columnOf(Scalar term) {
        if (term instanceof Scalar.Call call
                && EnumSet.of(Operation.YEAR, Operation.MONTH, Operation.DAY).contains(call.operation())
                && call.arguments().getFirst() instanceof Scalar.Column date
                && date.type() == Primitive.DATE) {
            return Optional.of(date.field());
        }
        return term instanceof Scalar.Column column ? Optional.of(column.field()) : Optional.empty();
    }

    private static boolean passes(Condition test, Optional<Value> value) {
        if (test instanceof Condition.In in) {
            return value.map(known -> ValueSets.contains(in.values(), valueOf(in.term(), known)))
                    .orElse(in.values().hasNull());
        }
        Condition.Contains contains = (Condition.Contains) test;
        return value.map(known -> new String(known.asBytes(), UTF_8))
                .filter(text -> contains.negated()
                        != (contains.atEnd() ? text.endsWith(contains.text()) : text.contains(contains.text())))
                .isPresent();
    }

    private static Value valueOf(Scalar term, Value column) {
        if (!(term instanceof Scalar.Call call)) {
            return column;
        }
        LocalDate date = LocalDate.ofEpochDay(column.asLong());
        return Value.of(
                switch (call.operation()) {
                    case YEAR -> date.getYear();
                    case MONTH -> date.getMonthValue();
                    default -> date.getDayOfMonth();
                });
    }
}
