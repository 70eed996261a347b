package io.sluice.model.bind;

import io.sluice.model.Names;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Expression;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Binds {@code $select}. Paths into one struct make one column that holds only those members, as in OData. */
final class Selection {
    private Selection() {}

    static List<Plan.Output> bind(List<Expression.Name> names, Scope scope, Relations relations) {
        if (names.isEmpty()) {
            return scope.outputs();
        }
        Map<Plan.Output, List<List<String>>> paths = new LinkedHashMap<>();
        boolean star = false;
        for (Expression.Name name : names) {
            if (name.segments().isEmpty()) {
                star = true;
            } else if (!namesRelation(name.segments(), scope, relations)) {
                Scope.Resolved resolved = scope.resolve(name.segments());
                paths.computeIfAbsent(resolved.column(), column -> new ArrayList<>(1))
                        .add(resolved.members());
            }
        }
        List<Plan.Output> outputs = new ArrayList<>(paths.size());
        paths.forEach((column, members) -> {
            DataType type = narrow(column.term().type(), members);
            outputs.add(
                    type.equals(column.term().type())
                            ? column
                            : new Plan.Output(column.name(), new Scalar.Narrowed(column.term(), type)));
        });
        return star ? scope.outputs() : outputs;
    }

    /** OData clients select the relations that they expand, which adds nothing. */
    private static boolean namesRelation(List<String> path, Scope scope, Relations relations) {
        String first = path.getFirst();
        if (scope.find(first) != null || !relations.has(first)) {
            return false;
        }
        if (path.size() > 1) {
            throw Types.invalid(Names.quote(first) + " is a relation. Pick its columns with $expand=" + first
                    + "($select=COLUMN).");
        }
        return true;
    }

    /** An empty path asks for the whole value. */
    private static DataType narrow(DataType type, List<List<String>> paths) {
        if (paths.size() == 1 && paths.getFirst().isEmpty()) {
            return type;
        }
        if (type instanceof ListType list) {
            return new ListType(narrow(list.element(), paths));
        }
        Map<Field, List<List<String>>> members = new LinkedHashMap<>();
        for (List<String> path : paths) {
            if (path.isEmpty()) {
                continue;
            }
            if (!(type instanceof StructType struct)) {
                throw Types.invalid("$select cannot pick " + Names.quote(path.getFirst()) + " from a value of type "
                        + type + ". Select the whole value.");
            }
            members.computeIfAbsent(Scope.field(struct, path.getFirst()), field -> new ArrayList<>())
                    .add(path.subList(1, path.size()));
        }
        List<Field> fields = new ArrayList<>();
        members.forEach((field, inner) -> fields.add(new Field(field.name(), narrow(field.type(), inner), field.id())));
        return paths.contains(List.<String>of()) ? type : new StructType(fields);
    }
}
