package io.sluice.engine.select;

import io.sluice.duckdb.NaturalSql;
import io.sluice.duckdb.Sql;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The Sluice type that stands for one of DuckDB's.
 *
 * @param conversion gives SQL of the type's {@link NaturalSql} form; it may repeat its argument
 */
record ResultType(DataType type, UnaryOperator<String> conversion) {
    private static final Pattern LIST = Pattern.compile("\\[(\\d*)]$");
    private static final String JSON_TEXT = "(?:[^\"\\\\]|\\\\.)*";

    /** From a type's name as DESCRIBE gives it. */
    static ResultType of(String name) {
        return of(name, 0);
    }

    String convert(String value) {
        return conversion.apply(value);
    }

    /** Whether converted values sort as they did before. */
    boolean keepsOrder() {
        return isAsItComes() || (type.isComparable() && type != Primitive.STRING);
    }

    private boolean isAsItComes() {
        return convert("").isEmpty();
    }

    private static ResultType of(String name, int depth) {
        Matcher list = LIST.matcher(name);
        if (list.find()) {
            return list(
                    of(name.substring(0, list.start()), depth + 1),
                    !list.group(1).isEmpty(),
                    depth);
        }
        int open = name.indexOf('(');
        List<String> parts = open < 0 ? List.of() : split(name.substring(open + 1, name.lastIndexOf(')')));
        return switch (open < 0 ? name : name.substring(0, open)) {
            case "BOOLEAN" -> kept(Primitive.BOOLEAN);
            case "TINYINT" -> kept(Primitive.INT8);
            case "SMALLINT" -> kept(Primitive.INT16);
            case "INTEGER" -> kept(Primitive.INT32);
            case "BIGINT" -> kept(Primitive.INT64);
            case "FLOAT" -> kept(Primitive.FLOAT);
            case "DOUBLE" -> kept(Primitive.DOUBLE);
            case "DATE" -> kept(Primitive.DATE);
            case "TIME" -> kept(Primitive.TIME);
            case "TIME_NS" -> kept(Primitive.TIME_NS);
            case "TIMESTAMP" -> kept(Primitive.TIMESTAMP_NTZ);
            case "TIMESTAMP_NS" -> kept(Primitive.TIMESTAMP_NTZ_NS);
            case "TIMESTAMP WITH TIME ZONE" -> kept(Primitive.TIMESTAMP);
            case "TIMESTAMPTZ_NS" -> kept(Primitive.TIMESTAMP_NS);
            case "VARCHAR" -> kept(Primitive.STRING);
            case "BLOB" -> kept(Primitive.BINARY);
            case "UUID" -> kept(Primitive.UUID);
            case "DECIMAL" -> kept(new DecimalType(Integer.parseInt(parts.get(0)), Integer.parseInt(parts.get(1))));
            case "UTINYINT" -> cast(Primitive.INT16);
            case "USMALLINT" -> cast(Primitive.INT32);
            case "UINTEGER" -> cast(Primitive.INT64);
            case "UBIGINT" -> cast(new DecimalType(20, 0));
            case "HUGEINT", "UHUGEINT" -> cast(new DecimalType(DecimalType.MAX_PRECISION, 0));
            case "TIMESTAMP_S", "TIMESTAMP_MS" -> cast(Primitive.TIMESTAMP_NTZ);
            case "JSON", "VARIANT", "UNION" -> new ResultType(Primitive.VARIANT, ResultType::strictJson);
            case "MAP" -> map(of(parts.get(0), depth + 1), of(parts.get(1), depth + 1), depth);
            case "STRUCT" -> struct(parts, true, depth);
            case "TUPLE" -> struct(parts, false, depth);
            default -> cast(Primitive.STRING);
        };
    }

    private static ResultType kept(DataType type) {
        return new ResultType(type, UnaryOperator.identity());
    }

    private static ResultType cast(DataType type) {
        return new ResultType(type, value -> "CAST(" + value + " AS " + NaturalSql.EMBEDDED.type(type) + ")");
    }

    /** DuckDB's JSON may hold line breaks, trailing commas and NaN. Its own minifier would round long numbers. */
    private static String strictJson(String value) {
        String compact = replace(value + "::JSON", "(\"" + JSON_TEXT + "\")|,\\s*([\\]}])|\\s+", "\\1\\2");
        return replace(compact, "\"(" + JSON_TEXT + ")\"|((?i)-?(?:nan|inf(?:inity)?))", "\"\\1\\2\"") + "::JSON";
    }

    private static String replace(String text, String pattern, String replacement) {
        return "regexp_replace(" + text + ", " + Sql.string(pattern) + ", " + Sql.string(replacement) + ", 'g')";
    }

    private static ResultType list(ResultType element, boolean fixedLength, int depth) {
        ListType type = new ListType(element.type);
        String item = "element" + depth;
        return element.isAsItComes() && !fixedLength
                ? kept(type)
                : new ResultType(type, value -> Sql.transform(value, item, element.convert(item)));
    }

    private static ResultType map(ResultType key, ResultType value, int depth) {
        MapType type = new MapType(key.type, value.type);
        if (key.isAsItComes() && value.isAsItComes()) {
            return kept(type);
        }
        String item = "element" + depth;
        String entry = "{'key': " + key.convert(Sql.memberAt(item, 0)) + ", 'value': "
                + value.convert(Sql.memberAt(item, 1)) + "}";
        return new ResultType(
                type, map -> "map_from_entries(" + Sql.transform("map_entries(" + map + ")", item, entry) + ")");
    }

    private static ResultType struct(List<String> parts, boolean named, int depth) {
        List<Field> fields = new ArrayList<>();
        List<ResultType> members = new ArrayList<>();
        for (String part : parts) {
            int end = named ? outside(part, ' ', 0) : -1;
            members.add(of(part.substring(end + 1), depth));
            String name = named ? unquoted(part.substring(0, end)) : "v" + members.size();
            fields.add(new Field(name, members.getLast().type));
        }
        StructType type = new StructType(fields);
        if (named && members.stream().allMatch(ResultType::isAsItComes)) {
            return kept(type);
        }
        List<String> names = NaturalSql.names(fields);
        return new ResultType(
                type,
                value -> IntStream.range(0, names.size())
                        .mapToObj(i -> Sql.identifier(names.get(i)) + " := "
                                + members.get(i).convert(Sql.memberAt(value, i)))
                        .collect(Collectors.joining(
                                ", ", "CASE WHEN " + value + " IS NOT NULL THEN struct_pack(", ") END")));
    }

    private static String unquoted(String name) {
        return name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    }

    private static List<String> split(String arguments) {
        List<String> parts = new ArrayList<>();
        int from = 0;
        while (from < arguments.length()) {
            int end = outside(arguments, ',', from);
            parts.add(arguments.substring(from, end).strip());
            from = end + 1;
        }
        return parts;
    }

    /** Where a character next stands outside quotes and parentheses; or else the end. */
    private static int outside(String text, char wanted, int from) {
        int depth = 0;
        char quote = 0;
        for (int i = from; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote != 0) {
                quote = c == quote ? 0 : quote;
            } else if (c == '"' || c == '\'') {
                quote = c;
            } else if (c == '(' || c == ')') {
                depth += c == '(' ? 1 : -1;
            } else if (c == wanted && depth == 0) {
                return i;
            }
        }
        return text.length();
    }
}
