package io.sluice.model.query;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the parameters of a request to {@code /api}. */
public final class QueryParser {
    private static final List<String> UNSUPPORTED_OPTIONS =
            List.of("$search", "$compute", "$skiptoken", "$deltatoken", "$index", "$schemaversion");

    /** No table is this long, and sums of two such numbers do not overflow. */
    private static final BigDecimal MAX_ROWS = BigDecimal.valueOf((1L << 62) - 1);

    private final Aliases aliases;
    private final List<Map.Entry<String, String>> equalities = new ArrayList<>(2);
    private List<Query.Step> apply = List.of();
    private Optional<Expression> filter = Optional.empty();
    private boolean count;
    private List<Query.Order> orderBy = List.of();
    private long skip;
    private OptionalLong top = OptionalLong.empty();
    private List<Expression.Name> select = List.of();
    private List<Query.Expand> expand = List.of();
    private int pageSize = QueryLimits.DEFAULT_PAGE_SIZE;
    private Optional<String> after = Optional.empty();
    private OptionalLong version = OptionalLong.empty();
    private Optional<Instant> asOf = Optional.empty();
    private Optional<String> format = Optional.empty();
    private boolean usesClock;
    private int seenOptions;

    private QueryParser(Aliases aliases) {
        this.aliases = aliases;
    }

    /** Parses decoded parameters. A name that does not start with {@code $} is a column to compare for equality. */
    public static Query parse(List<Map.Entry<String, String>> parameters) {
        return parse(parameters, Aliases.NONE);
    }

    /** Like {@link #parse(List)}, where {@code @name} may stand for a literal. */
    public static Query parse(List<Map.Entry<String, String>> parameters, Aliases aliases) {
        QueryParser parser = new QueryParser(aliases);
        for (Map.Entry<String, String> parameter : parameters) {
            if (parameter.getKey().startsWith("$")) {
                parser.read(parser.option(parameter.getKey()), parameter.getValue());
            } else {
                parser.equalities.add(parameter);
            }
        }
        return parser.query();
    }

    /** A query for some columns, by their plain names. */
    public static Query select(List<String> columns) {
        return parse(List.of(selecting(columns)));
    }

    /** The parameter that selects some columns, by their plain names. */
    public static Map.Entry<String, String> selecting(List<String> columns) {
        return Map.entry(
                "$select",
                columns.stream()
                        .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                        .collect(Collectors.joining(",")));
    }

    private Query query() {
        QueryLimits.check(equalities.size(), QueryLimits.MAX_LIST_LENGTH, "equality parameters");
        if (version.isPresent() && asOf.isPresent()) {
            throw new SluiceException(ErrorCode.INVALID_QUERY, "Give either $version or $asof, not both.");
        }
        return new Query(
                equalities,
                apply,
                filter,
                count,
                orderBy,
                skip,
                top,
                select,
                expand,
                pageSize,
                after,
                version,
                asOf,
                format,
                usesClock);
    }

    private String option(String written) {
        String name = written.toLowerCase(Locale.ROOT);
        int index = OptionNames.ALL.indexOf(name);
        if (index < 0) {
            throw UNSUPPORTED_OPTIONS.contains(name)
                    ? new SluiceException(ErrorCode.NOT_IMPLEMENTED, "Sluice does not support " + name + ".")
                    : new SluiceException(
                            ErrorCode.UNKNOWN_OPTION,
                            "There is no option " + Names.quote(written) + "." + OptionNames.suggestion(name));
        }
        if ((seenOptions & (1 << index)) != 0) {
            throw new SluiceException(ErrorCode.INVALID_QUERY, name + " is given more than once. Give it once.");
        }
        seenOptions |= 1 << index;
        return name;
    }

    private void read(String option, String value) {
        switch (option) {
            case "$top" -> top = OptionalLong.of(rows(option, value));
            case "$skip" -> skip = rows(option, value);
            case "$first" -> pageSize = pageSize(value);
            case "$count" -> count = flag(option, value);
            case "$after" -> after = Optional.of(value);
            case "$format" -> format = Optional.of(value);
            case "$version" -> version = OptionalLong.of(version(value));
            case "$asof" -> asOf = Optional.of(instant(value));
            default -> {
                Tokens tokens = new Tokens(option, value, aliases);
                readExpressions(option, tokens, new ExpressionParser(tokens));
                tokens.expectEnd();
            }
        }
    }

    private void readExpressions(String option, Tokens tokens, ExpressionParser parser) {
        switch (option) {
            case "$filter" -> filter = Optional.of(parser.expression());
            case "$select" -> select = selection(tokens, parser);
            case "$orderby" -> orderBy = order(tokens, parser);
            case "$expand" -> expand = expansions(tokens, parser);
            default -> apply = new ApplyParser(tokens, parser).steps();
        }
        usesClock |= parser.usesClock();
    }

    private List<Query.Expand> expansions(Tokens tokens, ExpressionParser parser) {
        List<Query.Expand> expansions = new ArrayList<>(2);
        do {
            parser.countExpansion();
            Optional<String> relation = tokens.take('*') ? Optional.empty() : Optional.of(tokens.name());
            if (tokens.peek() == '/') {
                throw tokens.unsupported(
                        "paths in $expand. Nest a relation as a($expand=b), and pick columns as a($select=b)");
            }
            QueryParser options = new QueryParser(aliases);
            if (relation.isPresent() && tokens.take('(')) {
                do {
                    options.readInExpand(tokens, parser);
                } while (tokens.take(';'));
                tokens.expect(')');
            }
            expansions.add(new Query.Expand(relation, options.query()));
        } while (tokens.take(','));
        return expansions;
    }

    private void readInExpand(Tokens tokens, ExpressionParser parser) {
        String option = option(OptionNames.IN_EXPAND.stream()
                .filter(tokens::take)
                .findFirst()
                .orElseThrow(() -> tokens.expected("one of " + String.join(", ", OptionNames.IN_EXPAND))));
        tokens.expect('=');
        if (option.equals("$top") || option.equals("$skip")) {
            if (!(tokens.literal() instanceof Literal.Quantity number)
                    || !number.kind().isNumber()) {
                throw tokens.expected("a whole number");
            }
            read(option, number.amount().toPlainString());
        } else {
            readExpressions(option, tokens, parser);
        }
    }

    /** A star is a name without segments, so that the names beside it are still checked. */
    private static List<Expression.Name> selection(Tokens tokens, ExpressionParser parser) {
        List<Expression.Name> names = new ArrayList<>();
        do {
            names.add(tokens.take('*') ? new Expression.Name(List.of(), false) : parser.name());
            QueryLimits.check(names.size(), QueryLimits.MAX_LIST_LENGTH, "names in $select");
        } while (tokens.take(','));
        if (tokens.peek() == '(') {
            throw tokens.unsupported("options inside $select; name a struct's member as a/b");
        }
        return names;
    }

    private static List<Query.Order> order(Tokens tokens, ExpressionParser parser) {
        List<Query.Order> keys = new ArrayList<>(2);
        do {
            Expression key = parser.expression();
            keys.add(new Query.Order(key, !tokens.take("asc") && tokens.take("desc")));
            QueryLimits.check(keys.size(), QueryLimits.MAX_KEYS, "sort keys");
        } while (tokens.take(','));
        return keys;
    }

    private static long rows(String option, String value) {
        BigDecimal number = integer(value);
        if (number == null || number.signum() < 0) {
            throw invalid(option, value, "a whole number, 0 or more");
        }
        return number.min(MAX_ROWS).longValue();
    }

    private static int pageSize(String value) {
        if (value.equals("-1")) {
            return QueryLimits.MAX_PAGE_SIZE;
        }
        BigDecimal number = integer(value);
        if (number == null || number.signum() <= 0) {
            throw invalid(
                    "$first", value, "a page size from 1 to " + QueryLimits.MAX_PAGE_SIZE + ", or -1 for the most");
        }
        if (number.min(MAX_ROWS).longValue() > QueryLimits.MAX_PAGE_SIZE) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "$first is over the limit of " + QueryLimits.MAX_PAGE_SIZE
                            + " rows in a page. Follow nextLink for the rest.");
        }
        return number.intValue();
    }

    private static boolean flag(String option, String value) {
        if (Literals.keyword(value) instanceof Literal.Bool flag) {
            return flag.value();
        }
        throw invalid(option, value, "true or false");
    }

    private static long version(String value) {
        BigDecimal number = integer(value);
        if (number == null || number.toBigInteger().bitLength() >= Long.SIZE) {
            throw invalid("$version", value, "a Delta version or an Iceberg snapshot id");
        }
        return number.longValue();
    }

    private static Instant instant(String value) {
        if (Literals.parse(value) instanceof Literal.Quantity time
                && time.kind().isMoment()) {
            BigDecimal seconds = time.amount().setScale(0, RoundingMode.FLOOR);
            return Instant.ofEpochSecond(
                    seconds.longValue(),
                    time.amount().subtract(seconds).movePointRight(9).longValue());
        }
        throw invalid("$asof", value, "a time such as 2024-01-31T10:00:00Z (in a URL, write + as %2B)");
    }

    private static @Nullable BigDecimal integer(String value) {
        return Literals.parse(value) instanceof Literal.Quantity number && number.kind() == Literal.Kind.INTEGER
                ? number.amount()
                : null;
    }

    private static SluiceException invalid(String option, String value, String wanted) {
        return new SluiceException(
                ErrorCode.INVALID_QUERY, option + " must be " + wanted + ", not " + Names.quote(value) + ".");
    }
}
