package io.sluice.cli.config;

import static java.util.Map.entry;

import io.sluice.cli.config.Places.Place;
import io.sluice.cloud.Credentials;
import io.sluice.cloud.StorageUrl;
import io.sluice.model.Names;
import io.sluice.server.auth.ApiKey;
import io.sluice.server.auth.Issuer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Makes records from YAML nodes. A component may be a scalar type, an enum, another record, a sealed choice of the two, or an {@code Optional},
 * {@code List}, {@link OneOrMore} or {@code Map} of those; only scalars, enums and {@code OneOrMore} are required. A parser or constructor refuses a value
 * with an {@link IllegalArgumentException}, which gains the file, line and key here. No message repeats a value, since
 * any value may be a secret.
 *
 * <p>It goes on after a fault, to find them all. A record with a fault anywhere in it is left out, but for the
 * outermost, which keeps the rest.
 */
final class RecordBinder {
    static final String QUOTE_HINT =
            "inside braces or brackets, a value with a comma, a brace or a bracket needs quotes";

    /** A whole number above zero that fits an int. */
    static final String COUNT = "^[1-9][0-9]{0,8}$";

    /** A scalar that was read, be it in an entry that is left out. */
    record Scalar(Object value, Place place) {}

    private record Member(Place place, Node value) {}

    private static final Map<Class<?>, BiFunction<String, RecordBinder, ?>> SCALARS = Map.ofEntries(
            entry(String.class, (text, _) -> text),
            entry(Path.class, (text, binder) -> binder.folder.resolve(LocalPaths.parse(text))),
            entry(
                    SqlFile.class,
                    (text, binder) -> new SqlFile(
                            binder.references.file(LocalPaths.parse(text).toString()))),
            entry(PemFile.class, (text, binder) -> binder.pemFile(text)),
            entry(Address.class, (text, binder) -> Address.parse(text, binder.folder)),
            entry(StorageUrl.class, (text, _) -> StorageUrl.parse(text)),
            entry(Boolean.class, (text, _) -> truth(text)),
            entry(Integer.class, (text, _) -> count(text)),
            entry(Duration.class, (text, _) -> Duration.ofNanos(Units.NANOSECONDS.parse(text))),
            entry(ByteSize.class, (text, _) -> ByteSize.parse(text)),
            entry(PublicUrl.class, (text, _) -> PublicUrl.parse(text)),
            entry(CursorSecret.class, (text, _) -> new CursorSecret(text)),
            entry(ApiKey.Secret.class, (text, _) -> ApiKey.Secret.parse(text)),
            entry(Issuer.class, (text, _) -> Issuer.parse(text)),
            entry(RowRule.class, (text, _) -> new RowRule(text)),
            entry(RoleName.class, (text, _) -> new RoleName(text)));

    private final Path file;
    private final References references;
    private final Path folder;
    private final List<Fault> unresolved = new ArrayList<>();
    private final List<Scalar> scalars = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();
    private final Map<List<String>, Place> places = new HashMap<>();

    /** The faults so far, and the values that are not at hand offline. */
    private int gaps;

    RecordBinder(Path file, Path folder, References references) {
        this.file = file;
        this.references = references;
        this.folder = folder;
    }

    static boolean isScalar(Class<?> type) {
        return SCALARS.containsKey(type);
    }

    static int line(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }

    <T extends Record> Optional<T> bind(Node root, Class<T> type) {
        return Optional.ofNullable(value(root, type, new Place(List.of(), "", line(root.getStartMark()))))
                .map(type::cast);
    }

    List<Fault> faults() {
        return List.copyOf(faults);
    }

    List<Fault> unresolved() {
        return List.copyOf(unresolved);
    }

    List<Scalar> scalars() {
        return List.copyOf(scalars);
    }

    Places places() {
        return new Places(file, places);
    }

    /** Null if it is left out. */
    private @Nullable Object value(@Nullable Node node, Type type, Place place) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            Type element = arguments[arguments.length - 1];
            if (generic.getRawType() == Optional.class) {
                if (element instanceof ParameterizedType && node != null && isNull(node)) {
                    fault(place, "needs a value");
                    return Optional.empty();
                }
                return Optional.ofNullable(node).map(present -> value(present, element, place));
            }
            if (generic.getRawType() == OneOrMore.class) {
                return oneOrMore(node, element, place);
            }
            return generic.getRawType() == List.class ? list(node, element, place) : map(node, element, place);
        }
        Class<?> plain = (Class<?>) type;
        try {
            BiFunction<String, RecordBinder, ?> parser = SCALARS.get(plain);
            if (parser != null) {
                Object value = parser.apply(text(node), this);
                scalars.add(new Scalar(value, place));
                return value;
            }
            if (plain.isInterface()) {
                return value(node, Keys.form(plain, node instanceof ScalarNode && !isNull(node)), place);
            }
            return plain.isEnum() ? constant(text(node), plain) : record(node, plain, place);
        } catch (IllegalArgumentException e) {
            fault(place, String.valueOf(e.getMessage()));
        } catch (References.Unavailable _) {
            gaps++;
            unresolved.add(new Fault(file, place.line(), place.key(), "its reference is not at hand"));
        }
        return null;
    }

    private String text(@Nullable Node node) {
        if (node == null || isNull(node)) {
            throw new IllegalArgumentException("needs a value");
        }
        if (!(node instanceof ScalarNode scalar)) {
            throw new IllegalArgumentException("expected a single value, not a list or keys");
        }
        if (scalar.getValue().isBlank()) {
            throw new IllegalArgumentException("needs a value");
        }
        String text = references.expand(scalar.getValue());
        if (text.toLowerCase(Locale.ROOT).contains("@microsoft.keyvault(")) {
            throw new IllegalArgumentException("this is a Key Vault reference that Azure has not resolved;"
                    + " let the app's identity read the secret, or use ${keyvault:VAULT/NAME}");
        }
        return text;
    }

    /** A variable or a Key Vault may give the text itself in place of a path. */
    private PemFile pemFile(String text) {
        try {
            return new PemFile(
                    text.contains("-----BEGIN ")
                            ? text
                            : references.secretFile(LocalPaths.parse(text).toString()));
        } catch (IllegalArgumentException e) { // which names the path, and that may be a key in another form
            throw new IllegalArgumentException("expected the path of a PEM file that can be read, or PEM text", e);
        }
    }

    private static int count(String text) {
        if (!text.matches(COUNT)) {
            throw new IllegalArgumentException("expected a whole number from 1 to 999999999");
        }
        return Integer.parseInt(text);
    }

    private static boolean truth(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("expected true or false");
        }
        return Boolean.parseBoolean(text);
    }

    private static Object constant(String text, Class<?> type) {
        Map<String, Object> constants = Keys.constants(type);
        return Optional.ofNullable(constants.get(text))
                .orElseThrow(() -> new IllegalArgumentException("expected " + either(List.copyOf(constants.keySet()))));
    }

    private static String either(List<String> words) {
        int last = words.size() - 1;
        return last == 0 ? words.getFirst() : String.join(", ", words.subList(0, last)) + " or " + words.get(last);
    }

    private OneOrMore<Object> oneOrMore(@Nullable Node node, Type element, Place place) {
        if (!(node instanceof SequenceNode sequence)) {
            return new OneOrMore<>(
                    Stream.ofNullable(value(node, element, place)).toList());
        }
        if (sequence.getValue().isEmpty()) {
            fault(place, "needs at least one value");
        }
        return new OneOrMore<>(list(node, element, place));
    }

    private List<Object> list(@Nullable Node node, Type element, Place place) {
        List<Object> values = new ArrayList<>();
        if (node instanceof SequenceNode sequence) {
            for (Node item : sequence.getValue()) {
                Place at = place.item(values.size(), line(item.getStartMark()));
                places.put(at.path(), at);
                Object value = value(item, element, at);
                if (value != null) {
                    values.add(value);
                } else { // the next item takes its position
                    places.keySet().removeIf(path -> Collections.indexOfSubList(path, at.path()) == 0);
                }
            }
        } else if (node != null && !isNull(node)) {
            fault(place, "expected a list, such as [a, b]");
        }
        return List.copyOf(values);
    }

    private Map<String, Object> map(@Nullable Node node, Type element, Place place) {
        Map<String, Object> values = new LinkedHashMap<>();
        if (node == null || isNull(node) || node instanceof MappingNode) {
            members(node, place)
                    .forEach((name, member) -> Optional.ofNullable(value(member.value(), element, member.place()))
                            .ifPresent(value -> values.put(name, value)));
        } else {
            fault(place, "expected keys with values");
        }
        return Collections.unmodifiableMap(values);
    }

    private @Nullable Object record(@Nullable Node node, Class<?> type, Place place) {
        Keys.NotBare notBare = type.getAnnotation(Keys.NotBare.class);
        if (notBare != null && node != null && isNull(node)) {
            throw new IllegalArgumentException(notBare.value());
        }
        int gapsBefore = gaps;
        Map<String, Member> members = node instanceof ScalarNode && Keys.hasShortForm(type)
                ? Map.of("url", new Member(place, node))
                : members(node, place);
        Set<String> keys = Keys.of(type).keySet();
        members.forEach((name, member) -> {
            if (!keys.contains(name)) {
                // What follows a comma in {secret: a,b} is read as a key without a value, and must not be repeated.
                if (node instanceof MappingNode mapping
                        && mapping.getFlowStyle() == FlowStyle.FLOW
                        && isNull(member.value())) {
                    fault(
                            new Place(place.path(), place.key(), member.place().line()),
                            "a key has no value; " + QUOTE_HINT);
                } else {
                    fault(
                            member.place(),
                            "unknown key; did you mean "
                                    + Names.nearest(name, keys).orElseThrow() + "?");
                }
            }
        });
        List<String> alternatives = Keys.alternatives(type);
        long given = alternatives.stream().filter(members::containsKey).count();
        // A key that is missing beside an unknown one is most likely that one, misspelt.
        if (given > 1 || (given == 0 && !alternatives.isEmpty() && gaps == gapsBefore)) {
            fault(place, (given == 0 ? "needs " : "give only one of ") + either(alternatives));
        }
        List<String> choices = Keys.choices(type);
        if (!choices.isEmpty() && choices.stream().noneMatch(members::containsKey) && gaps == gapsBefore) {
            fault(place, "needs " + either(choices));
        }
        return construct(type, members, place, gapsBefore);
    }

    private @Nullable Object construct(Class<?> type, Map<String, Member> members, Place place, int gapsBefore) {
        RecordComponent[] components = type.getRecordComponents();
        @Nullable Object[] arguments = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            arguments[i] = components[i].getType() == Credentials.class
                    ? construct(Credentials.class, members, place, gaps)
                    : component(components[i], members, place);
        }
        if (gaps > gapsBefore && !place.path().isEmpty()) {
            return null;
        }
        try {
            return type.getDeclaredConstructor(
                            Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            if (e instanceof InvocationTargetException && e.getCause() instanceof IllegalArgumentException refusal) {
                throw refusal;
            }
            throw new LinkageError("cannot construct " + type, e);
        }
    }

    private @Nullable Object component(RecordComponent component, Map<String, Member> members, Place parent) {
        String key = Keys.nameOf(component);
        Member member = members.get(key);
        Place place = member == null ? parent.child(key, parent.line()) : member.place();
        int gapsBefore = gaps;
        Object value = value(member == null ? null : member.value(), component.getGenericType(), place);
        if (gaps == gapsBefore && Map.of().equals(value) && component.isAnnotationPresent(Keys.NotEmpty.class)) {
            fault(place, "needs at least one pair, such as {zone_id: id}");
        }
        return value;
    }

    private Map<String, Member> members(@Nullable Node node, Place place) {
        if (node == null || isNull(node)) {
            return Map.of();
        }
        if (!(node instanceof MappingNode mapping)) {
            throw new IllegalArgumentException("expected keys with values");
        }
        Map<String, Member> members = new LinkedHashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            int line = line(tuple.getKeyNode().getStartMark());
            if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                fault(new Place(place.path(), place.key(), line), "a key must be plain text");
                continue;
            }
            Place child = place.child(key.getValue(), line);
            Member earlier = members.putIfAbsent(key.getValue(), new Member(child, tuple.getValueNode()));
            if (earlier == null) {
                places.put(child.path(), child);
            } else {
                fault(
                        child,
                        "duplicate key; it is also on line " + earlier.place().line());
            }
        }
        return members;
    }

    private static boolean isNull(Node node) {
        return node.getTag().equals(Tag.NULL);
    }

    private void fault(Place place, String cause) {
        gaps++;
        faults.add(new Fault(file, place.line(), place.key(), cause));
    }
}
