package io.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.sluice.engine.SqlRequest;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the body of a request to {@code /sql}: a SELECT, or {@code {"sql":…,"parameters":…}}. */
final class SqlBody {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private static final String FORMS = " Send a SELECT as text, or as {\"sql\":\"SELECT …\",\"parameters\":{…}}.";

    private SqlBody() {}

    static SqlRequest parse(String body, Access access) {
        // No SELECT starts with a brace.
        SqlRequest request =
                body.stripLeading().startsWith("{") ? json(body, access) : new SqlRequest(body, Map.of(), access);
        if (request.sql().isBlank()) {
            throw invalid("The body has no SQL." + FORMS);
        }
        return request;
    }

    private static SqlRequest json(String body, Access access) {
        String sql = "";
        Map<String, Scalar.Constant> parameters = Map.of();
        try (JsonParser parser = JSON.createParser(body)) {
            parser.nextToken();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                if (key.equals("sql") && value == JsonToken.VALUE_STRING) {
                    sql = text(parser);
                } else if (key.equals("parameters") && (value.isStructStart() || value == JsonToken.VALUE_NULL)) {
                    parameters = parameters(parser);
                } else {
                    throw invalid("The body cannot have " + Names.quote(key)
                            + " as it stands: it takes \"sql\", a string, and \"parameters\", an object or an array.");
                }
            }
            if (parser.nextToken() != null) {
                throw invalid("The body goes on after its JSON object." + FORMS);
            }
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw invalid("The body is not valid JSON, or repeats a name"
                    + (at == null ? "" : ", at line " + at.getLineNr() + ", column " + at.getColumnNr()) + "." + FORMS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new SqlRequest(sql, parameters, access);
    }

    private static Map<String, Scalar.Constant> parameters(JsonParser parser) throws IOException {
        Map<String, Scalar.Constant> parameters = new LinkedHashMap<>();
        boolean positional = parser.isExpectedStartArrayToken();
        if (parser.currentToken() != JsonToken.VALUE_NULL) {
            while (!parser.nextValue().isStructEnd()) {
                String name = positional ? Integer.toString(parameters.size() + 1) : parser.currentName();
                String bare = name.startsWith("$") ? name.substring(1) : name;
                if (parameters.put(bare, constant(parser, bare)) != null) {
                    throw invalid("Parameter " + Names.quote(bare) + " is given twice. Give it once.");
                }
            }
        }
        return parameters;
    }

    private static Scalar.Constant constant(JsonParser parser, String name) throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_NULL -> new Scalar.Constant(null, Primitive.STRING);
            case VALUE_TRUE, VALUE_FALSE ->
                new Scalar.Constant(Value.of(parser.getBooleanValue() ? 1 : 0), Primitive.BOOLEAN);
            case VALUE_STRING -> new Scalar.Constant(Value.of(text(parser)), Primitive.STRING);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser, name);
            default ->
                throw invalid("Parameter " + Names.quote(name) + " is not a string, a number, true, false or null."
                        + " Give a list as text and cast it, as in $ids::INTEGER[].");
        };
    }

    /** Typed as the same literal is in SQL: exact unless it has an exponent or over 38 digits. */
    private static Scalar.Constant number(JsonParser parser, String name) throws IOException {
        JsonParser.NumberType kind = parser.getNumberType();
        if (kind == JsonParser.NumberType.INT || kind == JsonParser.NumberType.LONG) {
            return new Scalar.Constant(
                    Value.of(parser.getLongValue()),
                    kind == JsonParser.NumberType.INT ? Primitive.INT32 : Primitive.INT64);
        }
        String text = parser.getText();
        if (!text.contains("e") && !text.contains("E")) {
            BigDecimal exact = new BigDecimal(text);
            int digits = Math.max(exact.precision(), exact.scale());
            if (digits <= DecimalType.MAX_PRECISION) {
                DecimalType type = new DecimalType(digits, exact.scale());
                return new Scalar.Constant(Value.of(exact, type), type);
            }
        }
        double value = Double.parseDouble(text);
        if (Double.isInfinite(value)) {
            throw invalid("Parameter " + Names.quote(name) + " is too large for a double. Give it as a string.");
        }
        return new Scalar.Constant(Value.ofDouble(value), Primitive.DOUBLE);
    }

    private static String text(JsonParser parser) throws IOException {
        String text = parser.getText();
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw invalid("A string in the body has half of a surrogate pair. Send whole characters.");
        }
        return text;
    }

    private static SluiceException invalid(String message) {
        return new SluiceException(ErrorCode.INVALID_QUERY, message);
    }
}
