package io.sluice.server;

import static io.sluice.model.type.Primitive.INT32;
import static io.sluice.model.type.Primitive.INT64;
import static io.sluice.model.type.Primitive.STRING;
import static io.sluice.server.ServerTestBase.row;
import static io.sluice.server.ServerTestBase.rows;
import static io.sluice.server.ServerTestBase.schema;

import io.sluice.model.type.DataType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.testkit.DeltaFixture;
import io.sluice.testkit.naive.RandomTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Two lakes that are alike in all that one role may see, and differ in all else.
 *
 * <p>Each table has the columns {@code region}, {@code level} and {@code secret}, which the role lacks. A row is shown
 * if its region is north or south, and then its level is at most 5.
 */
final class TwinLakes {
    static final List<String> HIDDEN_COLUMNS = List.of("region", "level", "secret");

    private static final Set<DataType> NOT_IN_DELTA = Set.of(
            Primitive.TIME, Primitive.TIME_NS, Primitive.TIMESTAMP_NS, Primitive.TIMESTAMP_NTZ_NS, Primitive.UUID);
    private static final StructType HIDDEN = schema("region", STRING, "level", INT64, "secret", STRING);
    /** Arithmetic and casts succeed on the values of shown rows, and fail on those of hidden ones. */
    private static final StructType FRAGILE = schema("owner", INT32, "amount", INT64, "code", STRING);

    private static final StructType PEOPLE = schema("id", INT32, "name", STRING, "pay", INT64);
    private static final int PERSONS = 12;

    private final long seed;
    private final RandomTable random;
    private final RandomTable shown;

    TwinLakes(long seed) {
        this.seed = seed;
        // Every third has several of DuckDB's vectors, and is large enough for the index's orders.
        random = generate(seed, seed % 3 == 0 ? 6_000 : 150);
        shown = new RandomTable(
                joined(random.schema(), FRAGILE),
                rows(
                        random.rows().size(),
                        i -> joined(random.rows().get(i), row(i % (PERSONS + 3), i % 50L, "" + i % 9))));
    }

    /** What the role sees of the table {@code t} in its first versions. */
    RandomTable shown() {
        return shown;
    }

    /** {@code twin} is 0 or 1. The first has few hidden rows, or none. */
    void write(Path lake, int twin) {
        Random chance = new Random(2 * seed + twin);
        double hiddenShare = twin == 0 ? chance.nextInt(2) * 0.1 : 0.5;
        List<List<Object>> others = generate(chance.nextLong(), 200).rows();
        Supplier<List<Object>> hiddenRow = () -> joined(
                others.get(chance.nextInt(others.size())),
                row(chance.nextInt(PERSONS + 3), Long.MAX_VALUE - chance.nextInt(2), "private"));

        DeltaFixture.Builder builder = DeltaFixture.table(lake.resolve("t"), joined(shown.schema(), HIDDEN));
        DeltaFixture table = builder.withDeletionVectors().create();
        int rows = shown.rows().size();
        int cut = chance.nextInt(1, rows);
        for (List<List<Object>> part :
                List.of(shown.rows().subList(0, cut), shown.rows().subList(cut, rows))) {
            table.append(mixed(part, hiddenRow, hiddenShare, chance));
        }
        table.delete(row -> (Long) row.getFirst() % 11 == 0);

        // Hidden people repeat the keys of shown ones, and have those that no shown person has.
        for (String name : List.of("people", "vault")) {
            DeltaFixture.create(lake.resolve(name), joined(PEOPLE, HIDDEN))
                    .append(mixed(
                            rows(
                                    PERSONS,
                                    i -> row(i, List.of("7", "Ann", "ANN", "bo").get(i % 4), 10L * i)),
                            () -> row(chance.nextInt(PERSONS + 3), chance.nextBoolean() ? "aNN" : "Bo", Long.MIN_VALUE),
                            hiddenShare,
                            chance));
        }

        if (twin == 1) {
            for (String name : List.of("salaries", "People", "tt", "totals_raw", "hr/staff")) {
                DeltaFixture.create(lake.resolve(name), PEOPLE).append(List.of(row(1, "private", 1L)));
            }
            DeltaFixture.create(lake.resolve("ledger"), PEOPLE)
                    .commit(List.of("{\"protocol\":{\"minReaderVersion\":99,\"minWriterVersion\":99}}"));
        }
    }

    private static List<List<Object>> mixed(
            List<List<Object>> shown, Supplier<List<Object>> hidden, double hiddenShare, Random chance) {
        List<List<Object>> rows = new ArrayList<>();
        for (List<Object> row : shown) {
            while (chance.nextDouble() < hiddenShare) {
                rows.add(joined(
                        hidden.get(),
                        row(
                                pick(chance, "west", null),
                                pick(chance, 10L, Long.MAX_VALUE, null),
                                "" + chance.nextInt())));
            }
            rows.add(joined(row, row(pick(chance, "north", "south"), chance.nextLong(6), "" + chance.nextInt())));
        }
        return rows;
    }

    private static Object pick(Random chance, Object... values) {
        return values[chance.nextInt(values.length)];
    }

    private static RandomTable generate(long seed, int rows) {
        return RandomTable.generate(seed, rows, type -> !NOT_IN_DELTA.contains(type));
    }

    private static StructType joined(StructType first, StructType second) {
        return new StructType(joined(first.fields(), second.fields()));
    }

    private static <T> List<T> joined(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
