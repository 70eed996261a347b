package io.sluice.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/**
 * Describes {@link Config} for editors, by the rules that {@link RecordBinder} loads it by. It is in draft 7, which
 * editors know best. Whatever the loader accepts is valid; URLs, and rules that span entries, are left to the loader.
 */
public final class JsonSchema {
    private static final String REFERENCE = "\\$\\{(env|file|keyvault):[^}]+\\}";

    private final ObjectNode definitions = object();

    /** By record and key, as in {@code View.sql_file}. */
    private final Properties descriptions = new Properties();

    private JsonSchema() {
        try (Reader text = new InputStreamReader(
                requireNonNull(JsonSchema.class.getResourceAsStream("descriptions.properties")), UTF_8)) {
            descriptions.load(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text() {
        JsonSchema schema = new JsonSchema();
        ObjectNode root = object().put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "sluice.yaml");
        root.setAll(schema.record(Config.class));
        root.set("definitions", schema.definitions);
        return root.toPrettyString();
    }

    private ObjectNode of(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            ObjectNode element = of(arguments[arguments.length - 1]);
            if (generic.getRawType() == Optional.class) {
                // Where a list's absence means something else than an empty one, a bare key is neither.
                return element.has("items") ? element.put("type", "array") : element;
            }
            if (generic.getRawType() == OneOrMore.class) {
                return anyOf(element, typed("array").put("minItems", 1).set("items", element));
            }
            return generic.getRawType() == List.class
                    ? typed("array", "null").set("items", element)
                    : typed("object", "null").set("additionalProperties", element);
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isEnum()) {
            ObjectNode constants = object();
            Keys.constants(plain).keySet().forEach(constants.putArray("enum")::add);
            return orReference(constants);
        }
        if (plain == Boolean.class) {
            return orReference(typed("boolean"), matching("^([tT][rR][uU][eE]|[fF][aA][lL][sS][eE])$"));
        }
        if (plain == Integer.class) {
            return orReference(
                    typed("integer").put("minimum", 1).put("maximum", 999_999_999), matching(RecordBinder.COUNT));
        }
        if (plain == Duration.class || plain == ByteSize.class) {
            Units units = plain == Duration.class ? Units.NANOSECONDS : ByteSize.UNITS;
            return orReference(matching(units.pattern()), object().put("const", 0));
        }
        if (RecordBinder.isScalar(plain)) {
            // Any scalar is taken as it is written, be it 007 or true.
            return typed("string", "number", "boolean").put("pattern", "\\S");
        }
        if (plain.isInterface()) {
            return anyOf(of(Keys.form(plain, true)), of(Keys.form(plain, false)));
        }
        if (!definitions.has(plain.getSimpleName())) {
            definitions.set(
                    plain.getSimpleName(),
                    Keys.hasShortForm(plain) ? anyOf(of(String.class), record(plain)) : record(plain));
        }
        // Draft 7 ignores whatever stands beside a $ref, such as a description.
        ObjectNode reference = object();
        reference.putArray("allOf").addObject().put("$ref", "#/definitions/" + plain.getSimpleName());
        return reference;
    }

    private ObjectNode record(Class<?> type) {
        ObjectNode properties = object();
        ArrayNode required = JsonNodeFactory.instance.arrayNode();
        Keys.of(type).forEach((key, component) -> {
            ObjectNode property = properties.putObject(key).put("description", describe(component, key));
            property.setAll(of(component.getGenericType()));
            boolean notEmpty = component.isAnnotationPresent(Keys.NotEmpty.class);
            if (notEmpty) {
                property.put("type", "object").put("minProperties", 1);
            }
            if (notEmpty
                    || component.getType() == OneOrMore.class
                    || !(component.getGenericType() instanceof ParameterizedType)) {
                required.add(key);
            }
        });
        List<String> alternatives = Keys.alternatives(type);
        List<String> choices = Keys.choices(type);
        ObjectNode schema = required.isEmpty()
                        && alternatives.isEmpty()
                        && choices.isEmpty()
                        && !type.isAnnotationPresent(Keys.NotBare.class)
                ? typed("object", "null")
                : typed("object");
        schema.put("additionalProperties", false).set("properties", properties);
        if (!required.isEmpty()) {
            schema.set("required", required);
        }
        alternatives.forEach(key -> schema.withArrayProperty("oneOf")
                .addObject()
                .putArray("required")
                .add(key));
        choices.forEach(key -> schema.withArrayProperty("anyOf")
                .addObject()
                .putArray("required")
                .add(key));
        return schema;
    }

    private String describe(RecordComponent component, String key) {
        String name = component.getDeclaringRecord().getSimpleName() + "." + key;
        return requireNonNull(descriptions.getProperty(name), "descriptions.properties lacks " + name);
    }

    private static ObjectNode orReference(ObjectNode... forms) {
        ObjectNode schema = anyOf(forms);
        schema.withArrayProperty("anyOf").add(matching(REFERENCE));
        return schema;
    }

    private static ObjectNode anyOf(ObjectNode... forms) {
        ObjectNode schema = object();
        schema.putArray("anyOf").addAll(List.of(forms));
        return schema;
    }

    private static ObjectNode matching(String pattern) {
        return typed("string").put("pattern", pattern);
    }

    private static ObjectNode typed(String... types) {
        ObjectNode schema = object();
        if (types.length == 1) {
            return schema.put("type", types[0]);
        }
        List.of(types).forEach(schema.putArray("type")::add);
        return schema;
    }

    private static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
