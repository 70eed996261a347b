package io.sluice.model.query;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of one option, read from left to right. Between calls it stands at a token, never at a space. */
final class Tokens {
    private static final String CLAIMS = "@claims.";

    private final String option;
    private final String text;
    private final Aliases aliases;
    private int at;

    Tokens(String option, String text, Aliases aliases) {
        this.aliases = aliases;
        this.option = option;
        this.text = text;
        moveTo(0);
    }

    /** The next character, or NUL at the end. */
    char peek() {
        return charAt(at);
    }

    boolean take(char symbol) {
        if (peek() != symbol) {
            return false;
        }
        moveTo(at + 1);
        return true;
    }

    /** Takes a whole word, in any case. {@code keyword} is in ASCII. */
    boolean take(String keyword) {
        int end = at + keyword.length();
        if ((peek() | ' ') != (keyword.charAt(0) | ' ')
                || isNamePart(end)
                || !text.regionMatches(true, at, keyword, 0, keyword.length())) {
            return false;
        }
        moveTo(end);
        return true;
    }

    /** Takes the word that names one of {@code choices}, if one does. */
    <E extends Enum<E>> @Nullable E takeOneOf(List<E> choices) {
        for (int i = 0; i < choices.size(); i++) {
            if (take(choices.get(i).name())) {
                return choices.get(i);
            }
        }
        return null;
    }

    void expect(char symbol) {
        if (!take(symbol)) {
            throw expected("'" + symbol + "'");
        }
    }

    void expect(String keyword) {
        if (!take(keyword)) {
            throw expected("'" + keyword + "'");
        }
    }

    void expectEnd() {
        if (at < text.length()) {
            throw expected(
                    switch (option) {
                        case "$select", "$expand" -> "a comma or the end";
                        case "$orderby" -> "asc, desc, a comma or the end";
                        case "$apply" -> "'/' or the end";
                        default -> "an operator or the end";
                    });
        }
    }

    /** An identifier, or any name in double quotes. */
    String name() {
        if (peek() == '"') {
            return quoted('"');
        }
        if (peek() == '@' || peek() == '$' || peek() == '{' || peek() == '[') {
            throw unsupported("parameter aliases, annotations, JSON values, $root, $this or $filter as a path segment");
        }
        int end = nameEnd(at);
        if (end == at || isDigit(peek())) {
            throw expected("a name or a value");
        }
        String name = text.substring(at, end);
        if (charAt(end) == '.' && isNamePart(end + 1)) {
            throw unsupported("qualified names. Write a struct's member as a/b, and a name with a dot as \"a.b\"");
        }
        moveTo(end);
        return name;
    }

    /** Takes a literal, if one is next. */
    @Nullable
    Literal literal() {
        char first = peek();
        if (first == '\'') {
            return new Literal.Text(quoted('\''));
        }
        if (first == '@') {
            List<Literal> claimed = claim(false);
            if (claimed != null) {
                return claimed.getFirst();
            }
            int end = nameEnd(at + 1);
            Literal value = aliases.valueOf(text.substring(at + 1, end));
            return value == null ? null : taken(value, end);
        }
        Literal uuid = charAt(at + 8) == '-' ? Literals.uuid(text, at) : null;
        if (uuid != null) {
            return taken(uuid, at + Literals.UUID_LENGTH);
        }
        if (isDigit(first) || ((first == '-' || first == '+') && isDigit(charAt(at + 1)))) {
            int end = at + 1;
            while (isNamePart(end) || ".:+-".indexOf(charAt(end)) >= 0) {
                end++;
            }
            return taken(Literals.parse(text.substring(at, end)), end);
        }
        if (text.startsWith("-INF", at) && !isNamePart(at + 4)) {
            return taken(Literals.keyword("-INF"), at + 4);
        }
        int end = nameEnd(at);
        if (charAt(end) == '\'') {
            return prefixed();
        }
        Literal keyword = end - at <= "false".length() ? Literals.keyword(text.substring(at, end)) : null;
        return keyword == null ? null : taken(keyword, end);
    }

    /** Takes {@code @claims.a."b"}, if that is next and has values. */
    @Nullable
    List<Literal> claim(boolean isList) {
        if (!text.startsWith(CLAIMS, at)) {
            return null;
        }
        int start = at;
        List<String> path = new ArrayList<>(1);
        at += CLAIMS.length() - 1;
        while (take('.')) {
            int end = nameEnd(at);
            if (peek() == '"') {
                path.add(quoted('"'));
            } else if (end > at && "-:/".indexOf(charAt(end)) < 0) {
                path.add(text.substring(at, end));
                moveTo(end);
            } else {
                throw expected("a claim's name, in double quotes unless it is all letters, digits and underscores");
            }
        }
        List<Literal> values = aliases.valuesOf(new Claim(path, isList));
        if (values == null) {
            at = start;
        }
        return values;
    }

    /** A string in a JSON array. */
    String jsonString() {
        String content = quoted('"');
        if (content.indexOf('\\') >= 0) {
            throw unsupported("escapes in JSON strings; put the text in single quotes");
        }
        return content;
    }

    /** Text between quotes, in which a doubled quote stands for one. */
    private String quoted(char quote) {
        int end = text.indexOf(quote, at + 1);
        boolean doubled = false;
        while (end >= 0 && charAt(end + 1) == quote) {
            doubled = true;
            end = text.indexOf(quote, end + 2);
        }
        if (end < 0) {
            throw expected("a closing " + quote + " for the text that starts here");
        }
        String content = text.substring(at + 1, end);
        moveTo(end + 1);
        return doubled ? content.replace("" + quote + quote, "" + quote) : content;
    }

    SluiceException expected(String what) {
        String found = at < text.length() ? Names.quote(text.substring(at)) : "the end";
        return new SluiceException(
                ErrorCode.INVALID_QUERY,
                "Syntax error in " + option + " at position " + (at + 1) + ": expected " + what + ", but found " + found
                        + "." + SyntaxHints.of(option, text.substring(at)));
    }

    SluiceException unsupported(String what) {
        return new SluiceException(
                ErrorCode.NOT_IMPLEMENTED,
                "In " + option + " at position " + (at + 1) + ": Sluice does not support " + what + ".");
    }

    private @Nullable Literal prefixed() {
        if (take("geography") || take("geometry")) {
            throw unsupported("geographic values");
        }
        boolean binary = take("binary");
        if (!binary && !take("duration")) {
            return null;
        }
        int start = at;
        String content = quoted('\'');
        Literal literal = binary ? Literals.binary(content) : Literals.duration(content);
        if (literal == null) {
            at = start;
            throw expected(binary ? "base64" : "a duration such as 'P1DT2H30M'");
        }
        return literal;
    }

    private Literal taken(@Nullable Literal literal, int end) {
        if (literal == null) {
            throw expected("a number, date, time or timestamp (in a URL, write + as %2B)");
        }
        moveTo(end);
        return literal;
    }

    private void moveTo(int position) {
        at = position;
        while (peek() == ' ' || peek() == '\t' || peek() == '\n' || peek() == '\r') {
            at++;
        }
    }

    private int nameEnd(int start) {
        int end = start;
        while (isNamePart(end)) {
            end += Character.charCount(text.codePointAt(end));
        }
        return end;
    }

    private boolean isNamePart(int index) {
        return charAt(index) >= '0' && Character.isUnicodeIdentifierPart(text.codePointAt(index));
    }

    private char charAt(int index) {
        return index < text.length() ? text.charAt(index) : '\0';
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
