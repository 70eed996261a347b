package io.sluice.model.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Fallible;
import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSet;
import io.sluice.model.query.Expression;
import io.sluice.model.query.Rule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a policy shows of one schema. Its rules are bound here once, unless they read the clock.
 *
 * <p>Several permits show each row that any of them does, and each column that is shown in all those rows. So no cell
 * is shown that no single permit shows.
 */
final class Shown {
    /** One permit. {@code byClock} is its test if that reads the clock, and then {@code rows} holds only at one time. */
    private record Part(Set<String> columns, Condition rows, Optional<Expression> byClock) {
        /** Whether it is sure to have all the rows of another. */
        boolean covers(Part other) {
            if (byClock.isPresent() || other.byClock.isPresent()) {
                return byClock.equals(other.byClock)
                        || (byClock.isEmpty() && Conditions.isAlways(rows))
                        || (other.byClock.isEmpty() && Conditions.isNever(other.rows));
            }
            return rows.equals(other.rows) || rows.equals(Conditions.or(List.of(rows, other.rows)));
        }
    }

    private final Scope table;
    private final Scope columns;
    private final Condition steady;
    private final List<Expression> byClock;

    /** A permit that does not fit the schema shows nothing. Throws if that leaves nothing. */
    Shown(Scope table, Policy policy) {
        this.table = table;
        List<Part> parts = new ArrayList<>();
        SluiceException misfit = null;
        for (Permit permit : policy.permits()) {
            try {
                parts.add(part(permit));
            } catch (SluiceException e) {
                misfit = e;
            }
        }
        columns = table.only(shownByAll(parts)::contains);
        if (parts.isEmpty()) {
            throw new SluiceException(
                    ErrorCode.FORBIDDEN,
                    "Your role's rules for this table do not fit its columns or your claims, so they show nothing."
                            + " The server's log has the cause.",
                    misfit);
        }
        if (columns.outputs().isEmpty()) {
            throw new SluiceException(
                    ErrorCode.FORBIDDEN,
                    "Your roles leave no column of this table that is shown in all of their rows. Ask for a role that does.");
        }
        steady = Conditions.or(parts.stream()
                .filter(part -> part.byClock.isEmpty())
                .map(Part::rows)
                .distinct()
                .toList());
        byClock = Conditions.isAlways(steady)
                ? List.of()
                : parts.stream().flatMap(part -> part.byClock.stream()).toList();
    }

    /** All of some columns, in the rows that pass a condition. */
    Shown(Scope columns, Condition rows) {
        this.table = columns;
        this.columns = columns;
        this.steady = rows;
        this.byClock = List.of();
    }

    Scope columns() {
        return columns;
    }

    boolean hides(String column) {
        Plan.Output found = table.find(column);
        return found != null && !found.equals(columns.exactly(found.name()));
    }

    boolean usesClock() {
        return !byClock.isEmpty();
    }

    Condition rows(Instant now) {
        return byClock.isEmpty()
                ? steady
                : Conditions.or(Stream.concat(
                                Stream.of(steady), byClock.stream().map(test -> bind(test, now)))
                        .toList());
    }

    private Part part(Permit permit) {
        Set<String> names = new HashSet<>();
        if (permit.include().isEmpty()) {
            table.outputs().forEach(column -> names.add(column.name()));
        }
        permit.include().forEach(name -> names.add(table.column(name).name()));
        permit.exclude().forEach(name -> names.remove(table.column(name).name()));
        Optional<Expression> test = permit.rows()
                .map(rule -> rule.filter(claim -> requireNonNull(permit.claims().get(claim))));
        return new Part(
                names,
                test.map(written -> bind(written, Instant.now())).orElse(Condition.ALWAYS),
                permit.rows().filter(Rule::usesClock).flatMap(_ -> test));
    }

    private static Set<String> shownByAll(List<Part> parts) {
        Set<String> shown = new HashSet<>();
        parts.forEach(part -> shown.addAll(part.columns));
        for (Part rows : parts) {
            shown.retainAll(parts.stream()
                    .filter(part -> part.covers(rows))
                    .flatMap(part -> part.columns.stream())
                    .collect(Collectors.toSet()));
        }
        return shown;
    }

    private Condition bind(Expression test, Instant now) {
        return total(new ConditionBinder(new TermBinder(table, now)).whereTrue(test));
    }

    /** A rule is applied to hidden rows, so none may make it fail. */
    private static Condition total(Condition condition) {
        return switch (condition) {
            case Condition.And(List<Condition> parts) ->
                new Condition.And(parts.stream().map(Shown::total).toList());
            case Condition.Or(List<Condition> parts) ->
                new Condition.Or(parts.stream().map(Shown::total).toList());
            case Condition.In(Scalar term, ValueSet values) -> new Condition.In(total(term), values);
            case Condition.Contains(Scalar term, String text, boolean atEnd, boolean negated) ->
                new Condition.Contains(total(term), text, atEnd, negated);
        };
    }

    private static Scalar total(Scalar term) {
        return Fallible.mayFail(term) ? new Scalar.Call(Operation.TRY, List.of(term), term.type()) : term;
    }
}
