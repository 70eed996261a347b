package io.sluice.model.query;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A role's test of rows, in the syntax of {@code $filter}, where {@code @claims.NAME} may stand for a literal. */
public final class Rule {
    private record Parsed(Expression test, boolean usesClock) {}

    private final String text;
    private final Set<Claim> claims = new LinkedHashSet<>();
    private final boolean usesClock;

    /** Throws a {@link SluiceException} for all that can be told to be wrong without a table. */
    public Rule(String text) {
        this.text = text;
        if (text.contains("'@claims.")) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY, "In single quotes, @claims.NAME is plain text. Leave the quotes out.");
        }
        Parsed parsed = parse(claim -> {
            claims.add(claim);
            return List.of(Literal.TRUE);
        });
        var _ = KnownTests.whereTrue(parsed.test());
        usesClock = parsed.usesClock();
    }

    public Set<Claim> claims() {
        return Collections.unmodifiableSet(claims);
    }

    /** Whether it calls {@code now()}, so that its rows may change while the table does not. */
    public boolean usesClock() {
        return usesClock;
    }

    /** The filter that keeps the rows for which it is known to hold. */
    public Expression filter(Function<Claim, List<Literal>> values) {
        return KnownTests.whereTrue(parse(values).test());
    }

    /** For checking its names and types: every claim is null, which any type takes. */
    public Expression withoutClaims() {
        return parse(_ -> List.of(Literal.NULL)).test();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Rule rule && text.equals(rule.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    private Parsed parse(Function<Claim, List<Literal>> values) {
        Tokens tokens = new Tokens("`rows`", text, new Aliases() {
            @Override
            public Literal valueOf(String name) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY, "In `rows`, write a claim as @claims.NAME, not as @" + name + ".");
            }

            @Override
            public List<Literal> valuesOf(Claim claim) {
                return values.apply(claim);
            }
        });
        ExpressionParser parser = new ExpressionParser(tokens);
        Expression test = parser.expression();
        tokens.expectEnd();
        return new Parsed(test, parser.usesClock());
    }
}
