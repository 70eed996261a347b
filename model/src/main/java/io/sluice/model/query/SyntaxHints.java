package io.sluice.model.query;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The way out of a syntax error, for the mistakes that come from knowing SQL or another API. */
final class SyntaxHints {
    private record Hint(Pattern start, String advice) {
        Hint(String start, String advice) {
            this(Pattern.compile(start, Pattern.CASE_INSENSITIVE), advice);
        }
    }

    private static final List<Hint> IN_EXPRESSIONS = List.of(
            new Hint("[=<>]|!=|(gte|lte|neq|equals)\\b", "The comparisons are eq, ne, gt, ge, lt and le."),
            new Hint("[&|!]", "Combine tests with and, or and not."),
            new Hint("[+*%]|- ", "The arithmetic operators are add, sub, mul, div and mod."),
            new Hint("is\\b", "Test for null with 'a eq null' or 'a ne null'."),
            new Hint("not in\\b", "Write not (a in (1,2))."),
            new Hint("between\\b", "Write a ge 1 and a le 2."),
            new Hint(
                    "(i?like|contains|startswith|endswith)\\b",
                    "Write contains(a,'x'), startswith(a,'x') or endswith(a,'x')."),
            new Hint("\\d\\d:\\d\\d", "Write a timestamp as 2024-01-31T10:00:00Z, and a + in it as %2B."),
            new Hint("[\"`\u2018\u2019\u201c\u201d]", "Text goes in single quotes, and a name may go in double ones."),
            new Hint("[^']*+'(?:[^']*+'[^']*+')?[^']*+$", "Inside text, write a single quote twice: 'O''Neil'."));

    private static final Map<String, String> BY_OPTION = Map.of(
            "$filter", "A filter looks like: price gt 5 and \"Ship City\" eq 'Oslo'.",
            "$select", "Separate names with commas, and put one with spaces in double quotes: id,\"Ship City\".",
            "$expand", "An expansion looks like: customer,lines($select=id,price;$orderby=price desc;$top=3).",
            "$orderby", "A sort order looks like: price desc,\"Ship City\".",
            "$apply", "A grouping looks like: groupby((city),aggregate($count as n,price with sum as total)).");

    private SyntaxHints() {}

    /** A sentence with its leading space. {@code rest} is the text from where the error is. */
    static String of(String option, String rest) {
        String example = requireNonNull(BY_OPTION.getOrDefault(option, BY_OPTION.get("$filter")));
        return " "
                + IN_EXPRESSIONS.stream()
                        .filter(hint -> !option.equals("$select")
                                && !option.equals("$expand")
                                && hint.start().matcher(rest).lookingAt())
                        .map(Hint::advice)
                        .findFirst()
                        .orElse(example);
    }
}
