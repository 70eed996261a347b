package io.sluice.lake.scan;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.sluice.duckdb.Sql;
import io.sluice.lake.parquet.ParquetColumn;
import io.sluice.model.type.ListType;
import io.sluice.model.type.StructType;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * SQL for the JSON text of variants.
 *
 * <p>DuckDB decodes the groups that are annotated as variants. Writers older than that annotation left plain structs,
 * which are put together here as <a href="https://github.com/apache/parquet-format/blob/master/VariantShredding.md">
 * VariantShredding.md</a> says.
 */
final class Variants {
    private static final String TOKEN = "\"(?:[^\"\\\\]|\\\\.)*\"|NaN|-?Infinity|[^\"NI-]+|-";

    private final String metadata;

    private Variants(String metadata) {
        this.metadata = metadata;
    }

    static String annotated(String variant) {
        return quoteNonFinite(json(variant));
    }

    /** Empty if the struct is not laid out as a variant. */
    static Optional<String> unannotated(ParquetColumn stored, String struct) {
        int metadata = place(stored, "metadata");
        return metadata < 0 || !isShredded(stored)
                ? Optional.empty()
                : Optional.of(quoteNonFinite(new Variants(Sql.memberAt(struct, metadata)).text(stored, struct, 0)));
    }

    /** Whether this is a group of a binary value, a typed value or both, and so on below it. */
    private static boolean isShredded(ParquetColumn group) {
        int typed = place(group, "typed_value");
        return typed < 0
                ? place(group, "value") >= 0
                : group.children().get(typed).children().stream().allMatch(Variants::isShredded);
    }

    /** Null where the group holds no value, which in an object means that the key is absent. */
    private String text(ParquetColumn group, String struct, int depth) {
        int valuePlace = place(group, "value");
        int typedPlace = place(group, "typed_value");
        String untyped = valuePlace < 0
                ? "NULL::VARCHAR"
                : json("variant_bytes_to_variant(" + metadata + " || " + Sql.memberAt(struct, valuePlace) + ")");
        if (typedPlace < 0) {
            return untyped;
        }
        ParquetColumn typed = group.children().get(typedPlace);
        String value = Sql.memberAt(struct, typedPlace);
        String text;
        if (typed.type() instanceof StructType) {
            text = object(typed, value, untyped, depth);
        } else if (typed.type() instanceof ListType) {
            String item = "v" + depth;
            String element = "coalesce(" + text(typed.children().get(0), item, depth + 1) + ", 'null')";
            text = "'[' || array_to_string(" + Sql.transform(value, item, element) + ", ',') || ']'";
        } else {
            text = json(value + "::VARIANT");
        }
        return "CASE WHEN " + value + " IS NULL THEN " + untyped + " ELSE " + text + " END";
    }

    /** {@code rest} is the text of an object with the keys that were not shredded, or null. */
    private String object(ParquetColumn typed, String struct, String rest, int depth) {
        StringJoiner members = new StringJoiner(", ");
        for (int i = 0; i < typed.children().size(); i++) {
            ParquetColumn field = typed.children().get(i);
            String key = '"' + new String(JsonStringEncoder.getInstance().quoteAsString(field.name())) + "\":";
            members.add(Sql.string(key) + " || " + text(field, Sql.memberAt(struct, i), depth));
        }
        members.add("nullif((" + rest + ")[2:-2], '')");
        return "'{' || concat_ws(',', " + members + ") || '}'";
    }

    private static int place(ParquetColumn group, String name) {
        return group.children().stream().map(ParquetColumn::name).toList().indexOf(name);
    }

    private static String json(String variant) {
        return variant + "::JSON::VARCHAR";
    }

    /** DuckDB writes NaN and the infinities bare, which is not JSON. They become the strings that the API uses. */
    private static String quoteNonFinite(String json) {
        String quoted = Sql.transform(
                "regexp_extract_all(doc, " + Sql.string(TOKEN) + ")",
                "token",
                "CASE token WHEN 'NaN' THEN '\"NaN\"' WHEN 'Infinity' THEN '\"INF\"'"
                        + " WHEN '-Infinity' THEN '\"-INF\"' ELSE token END");
        String valid = "CASE WHEN contains(doc, 'NaN') OR contains(doc, 'Infinity') THEN array_to_string(" + quoted
                + ", '') ELSE doc END";
        // The list of one gives the text a name, so that it is computed once.
        return Sql.transform("[" + json + "]", "doc", valid) + "[1]";
    }
}
