package io.sluice.engine.select;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.NaturalSql;
import io.sluice.duckdb.Session;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.QueryLimits;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Checks a SELECT with DuckDB's own parser, which needs no lake. Safe for concurrent use; every call blocks. */
public final class SqlParser {
    static final int MAX_CHARACTERS = 100_000;

    /** Only the part that is used takes memory. */
    public static final long STACK_BYTES = 256 << 20;

    /** About 30 MB of trees. */
    private static final int REMEMBERED_CHARACTERS = 200_000;

    private static final ObjectMapper JSON = new ObjectMapper();

    private record Key(String sql, Map<String, DataType> nulls) {}

    private final DuckDb database;
    private final Cache<Key, Statement> statements = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(REMEMBERED_CHARACTERS)
            .<Key, Statement>weigher((key, _) -> key.sql().length())
            .build();

    private final Cache<Statement, Optional<Statement>> unsorted =
            Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

    public SqlParser(DuckDb database) {
        this.database = database;
    }

    /** Throws a {@link SluiceException} unless it is one SELECT that can reach only tables and views. */
    public Statement parse(String sql) {
        return parse(sql, Map.of());
    }

    /** With some parameters replaced by nulls of their types, since a null that is bound has no type. */
    Statement parse(String sql, Map<String, DataType> nulls) {
        QueryLimits.check(sql.length(), MAX_CHARACTERS, "characters of SQL");
        Key key = new Key(sql, nulls);
        Statement statement = statements.getIfPresent(key);
        if (statement == null) {
            Complexity.checkText(sql);
            statement = onLargeStack(() -> read(sql, nulls));
            statements.put(key, statement);
        }
        return statement;
    }

    /** The same rows in any order. */
    Statement unsorted(Statement statement) {
        return unsorted.get(
                        statement,
                        _ -> ViewOrder.removed(statement.query())
                                .map(query -> statement(query, statement.inputs(), statement.parameters())))
                .orElse(statement);
    }

    /** DuckDB recurses once for each table of a FROM, and a native stack that overflows ends the process. */
    private static Statement onLargeStack(Supplier<Statement> parsing) {
        return Threads.await(CompletableFuture.supplyAsync(
                parsing, Thread.ofPlatform().name("sluice-parser").daemon().stackSize(STACK_BYTES)::start));
    }

    private Statement read(String sql, Map<String, DataType> nulls) {
        if (sql.indexOf('\0') >= 0) {
            throw AllowList.refusal("The SQL holds a NUL character. Pass such text as a parameter.");
        }
        ObjectNode query = tree(sql);
        Complexity.checkTree(query);
        Survey written = new Survey(query);
        Map<String, String> tables = Renaming.tables(written);
        for (ObjectNode parameter : written.parameters) {
            DataType type = nulls.get(parameter.path("identifier").asText());
            if (type != null) {
                String alias = Tree.alias(parameter);
                JsonNode typed = tree("SELECT NULL::" + NaturalSql.EMBEDDED.type(type))
                        .path("select_list")
                        .get(0);
                parameter.removeAll().setAll(((ObjectNode) typed).put("alias", alias));
            }
        }
        List<String> parameters = Renaming.parameters(written);
        return statement(query, tables, parameters);
    }

    /** What runs is the tree's text, so it is that text's own tree which is checked last and read from then on. */
    private Statement statement(JsonNode query, Map<String, String> tables, List<String> parameters) {
        ObjectNode document = JSON.createObjectNode().put("error", false);
        document.putArray("statements").addObject().set("node", query);
        String text = call("json_deserialize_sql($1::JSON)", document.toString());
        Statement statement = new Statement(text, tree(text), tables, parameters);
        if (!statement.survey().uses.stream().allMatch(use -> Renaming.isGiven(use, tables))) {
            throw AllowList.refusal("A table's name cannot be read. Write it as name or schema.name.");
        }
        return statement;
    }

    private ObjectNode tree(String sql) {
        JsonNode parsed;
        try {
            parsed = JSON.readTree(call("json_serialize_sql($1::VARCHAR)", sql));
        } catch (StreamConstraintsException e) {
            throw tooDeep(e);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
        if (parsed.path("error").asBoolean()) {
            throw failure(parsed, sql);
        }
        JsonNode all = parsed.path("statements");
        if (all.size() != 1) {
            throw AllowList.refusal("The SQL has " + all.size() + " statements. Send exactly one SELECT.");
        }
        return (ObjectNode) all.get(0).path("node");
    }

    private String call(String function, String argument) {
        try (Session session = new Session(database, new Cancellation())) {
            Scalar.Constant text = new Scalar.Constant(Value.of(argument), Primitive.STRING);
            return session.texts("SELECT " + function + "::VARCHAR", List.of(text), 1)
                    .getFirst()
                    .getFirst();
        } catch (DuckDbException e) {
            throw e.getMessage().contains("maximum nesting depth") ? tooDeep(e) : SqlFailures.explain(e);
        }
    }

    private static SluiceException failure(JsonNode parsed, String sql) {
        String message = parsed.path("error_message").asText();
        if (message.startsWith("Only SELECT")) {
            return AllowList.refusal("Only one SELECT is allowed: SQL changes nothing, and reaches no file, setting or"
                    + " extension. A PIVOT must list its values after IN.");
        }
        if (message.contains("max_expression_depth")) {
            return tooDeep(new IllegalArgumentException(message));
        }
        int position = Math.min(parsed.path("position").asInt(-1), sql.length());
        long line =
                sql.chars().limit(Math.max(0, position)).filter(c -> c == '\n').count() + 1;
        return AllowList.refusal("The SQL cannot be read" + (position < 0 ? "" : " at line " + line) + ": "
                + SqlFailures.sentence(message));
    }

    private static SluiceException tooDeep(Exception cause) {
        return new SluiceException(
                ErrorCode.LIMIT_EXCEEDED,
                "The SQL is over the limit of about 80 levels of operators, calls and subqueries."
                        + " Split it with WITH, or write a long chain of || as concat().",
                cause);
    }
}
