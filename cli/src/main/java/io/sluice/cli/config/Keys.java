package io.sluice.cli.config;

import io.sluice.cloud.Credentials;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** How a record is spelt in YAML, for both the loader and the JSON Schema. */
final class Keys {
    /** Gives a component a key that Java does not allow as a name. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    @interface Named {
        String value();
    }

    /** Marks a map that needs an entry. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    @interface NotEmpty {}

    /** Keys of which a record takes exactly one. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface OneOf {
        String[] value();
    }

    /** Keys of which a record takes at least one. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface AnyOf {
        String[] value();
    }

    /** Marks a record that a key without a value must not stand for. The text is the fault's. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface NotBare {
        String value();
    }

    private Keys() {}

    /** A record's components by key, in order. Those of {@link Credentials} stand beside the record's own. */
    static Map<String, RecordComponent> of(Class<?> type) {
        Map<String, RecordComponent> keys = new LinkedHashMap<>();
        for (RecordComponent component : type.getRecordComponents()) {
            if (component.getType() == Credentials.class) {
                keys.putAll(of(Credentials.class));
            } else {
                keys.put(nameOf(component), component);
            }
        }
        return keys;
    }

    /** A component named {@code publicUrl} is the key {@code public_url}. */
    static String nameOf(RecordComponent component) {
        Named named = component.getAnnotation(Named.class);
        return named != null
                ? named.value()
                : component.getName().replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT);
    }

    /** Whether a record may be written as its {@code url} alone. */
    static boolean hasShortForm(Class<?> type) {
        return type.getRecordComponents()[0].getName().equals("url");
    }

    /** See {@link OneOf}; empty if the record has none. */
    static List<String> alternatives(Class<?> type) {
        OneOf oneOf = type.getAnnotation(OneOf.class);
        return oneOf == null ? List.of() : List.of(oneOf.value());
    }

    /** See {@link AnyOf}; empty if the record has none. */
    static List<String> choices(Class<?> type) {
        AnyOf anyOf = type.getAnnotation(AnyOf.class);
        return anyOf == null ? List.of() : List.of(anyOf.value());
    }

    /** A sealed interface is written as a word of its enum, or as the keys of its record. */
    static Class<?> form(Class<?> sealed, boolean word) {
        return Stream.of(sealed.getPermittedSubclasses())
                .filter(form -> form.isEnum() == word)
                .findFirst()
                .orElseThrow();
    }

    static Map<String, Object> constants(Class<?> enumType) {
        Map<String, Object> constants = new LinkedHashMap<>();
        for (Object constant : enumType.getEnumConstants()) {
            constants.put(((Enum<?>) constant).name().toLowerCase(Locale.ROOT), constant);
        }
        return constants;
    }
}
