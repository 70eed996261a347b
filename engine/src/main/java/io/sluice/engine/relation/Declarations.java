package io.sluice.engine.relation;

import io.sluice.engine.EngineSettings;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.Relations;
import io.sluice.model.plan.Plan;
import io.sluice.model.query.Query;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The keys and relations that the settings declare, with each {@code reverse} as a relation of its own. */
public final class Declarations {
    /**
     * What one table declares.
     *
     * @param relations by name, ignoring case
     */
    public record Declared(List<String> key, List<String> ignoreCase, NavigableMap<String, Relation> relations) {
        public boolean affectsQueries() {
            return !ignoreCase.isEmpty() || !relations.isEmpty();
        }

        /** Follows no relation, so the plan's filter may pass more rows than the query's. */
        public Plan bindLoosely(Binder binder, Query query, Instant now) {
            return binder.ignoringCase(ignoreCase).bind(query, now, Relations.unfollowed(relations::containsKey));
        }
    }

    /** {@code on} gives the other table's column for each of this one's, in one order for every process. */
    public record Relation(String name, String to, List<Map.Entry<String, String>> on) {}

    private final EngineSettings settings;
    private final Map<String, Declared> byTable = new ConcurrentHashMap<>();

    public Declarations(EngineSettings settings) {
        this.settings = settings;
    }

    /** {@code table} is the own name of a table that exists. Throws if two of its relations have one name. */
    public Declared of(String table) {
        Declared known = byTable.get(table);
        return known != null ? known : byTable.computeIfAbsent(table, this::gather);
    }

    private Declared gather(String table) {
        EngineSettings.Table own = settings.of(table);
        NavigableMap<String, Relation> relations = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Consumer<Relation> add = relation -> {
            if (relations.put(relation.name(), relation) != null) {
                throw new SluiceException(
                        ErrorCode.TABLE_UNREADABLE,
                        "Table " + Names.quote(table) + " has two relations named " + Names.quote(relation.name())
                                + ". Rename one of them, or its `reverse`, in sluice.yaml.");
            }
        };
        own.relations()
                .forEach((name, relation) ->
                        add.accept(new Relation(name, relation.to(), sorted(relation.on().entrySet().stream()))));
        settings.tables()
                .forEach((from, other) -> other.relations().values().stream()
                        .filter(relation -> relation.reverse().isPresent() && settings.names(relation.to(), table))
                        .forEach(relation -> add.accept(new Relation(
                                relation.reverse().orElseThrow(),
                                from,
                                sorted(relation.on().entrySet().stream()
                                        .map(pair -> Map.entry(pair.getValue(), pair.getKey())))))));
        return new Declared(own.key(), own.ignoreCase(), Collections.unmodifiableNavigableMap(relations));
    }

    private static List<Map.Entry<String, String>> sorted(Stream<Map.Entry<String, String>> pairs) {
        return pairs.sorted(Map.Entry.<String, String>comparingByKey().thenComparing(Map.Entry.comparingByValue()))
                .toList();
    }
}
