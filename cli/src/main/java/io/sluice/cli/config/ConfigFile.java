package io.sluice.cli.config;

import static java.util.Objects.requireNonNullElse;

import io.sluice.cloud.Clouds;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * A configuration as it was read.
 *
 * @param config lacks each entry that has a fault of its own
 * @param inputs the file itself and those that it refers to, none of which may be served
 * @param faults all that can be told without the lake, by line
 * @param unresolved the values that are not at hand offline, whose entries {@code config} lacks too
 */
public record ConfigFile(
        Optional<Path> file, Config config, Inputs inputs, Places places, List<Fault> faults, List<Fault> unresolved) {
    public static final ConfigFile NONE = new ConfigFile(
            Optional.empty(),
            Config.EMPTY,
            new Inputs(Map.of()),
            new Places(Path.of(""), Map.of()),
            List.of(),
            List.of());

    /** Does not throw for faults: see {@link #sound}. */
    public static ConfigFile read(Path file, Map<String, String> environment) {
        return read(file, environment, new Clouds(environment)::keyVaultSecret);
    }

    /** {@code keyVault} gives a secret by its vault and name. */
    public static ConfigFile read(Path file, Map<String, String> environment, BinaryOperator<String> keyVault) {
        return read(file, new References(folderOf(file), environment, Optional.of(keyVault)));
    }

    /** Asks no Key Vault, and leaves out the entries whose references are not at hand. */
    public static ConfigFile readOffline(Path file, Map<String, String> environment) {
        return read(file, new References(folderOf(file), environment, Optional.empty()));
    }

    private static ConfigFile read(Path file, References references) {
        Optional<Node> root;
        try {
            // YAML 1.2, in which `on` is plain text.
            root = new Compose(
                            LoadSettings.builder().setSchema(new CoreSchema()).build())
                    .composeString(references.text(file));
        } catch (MarkedYamlEngineException e) {
            return unreadable(file, references, RecordBinder.line(e.getProblemMark()), explain(e));
        } catch (ReaderException e) {
            long breaks = references
                    .text(file)
                    .codePoints()
                    .limit(e.getPosition())
                    .filter(next -> next == '\n')
                    .count();
            return unreadable(
                    file,
                    references,
                    (int) breaks + 1,
                    "not valid YAML: it has the character U+%04X".formatted(e.getCodePoint()));
        } catch (YamlEngineException e) {
            return unreadable(file, references, 0, file + ": not valid YAML: " + e.getMessage());
        } catch (StackOverflowError _) { // the parser has no limit of its own
            return unreadable(file, references, 0, file + ": not valid YAML: it is nested too deeply");
        } catch (IllegalArgumentException e) {
            return unreadable(file, references, 0, String.valueOf(e.getMessage()));
        }
        RecordBinder binder = new RecordBinder(file, folderOf(file), references);
        Config config = root.flatMap(node -> binder.bind(node, Config.class)).orElse(Config.EMPTY);
        Places places = binder.places();
        return new ConfigFile(
                Optional.of(file),
                config,
                references.inputs(),
                places,
                Stream.of(
                                binder.faults(),
                                Consistency.faults(config, places),
                                AccessRules.faults(config, places, binder.scalars()))
                        .flatMap(List::stream)
                        .sorted(Comparator.comparingInt(Fault::line))
                        .toList(),
                binder.unresolved());
    }

    /** The exception's own message quotes the line, which may hold a secret. */
    private static String explain(MarkedYamlEngineException failure) {
        String context = requireNonNullElse(failure.getContext(), "");
        int start = RecordBinder.line(failure.getContextMark());
        boolean earlier = failure.getContextMark().isPresent() && start < RecordBinder.line(failure.getProblemMark());
        // An unquoted secret that begins with * or ! is read as the name of an alias or a tag.
        String problem = failure.getProblem()
                .replaceFirst("(undefined (alias|tag handle)).*", "$1; a value that begins with * or ! needs quotes");
        return "not valid YAML: " + (context.isEmpty() ? "" : context + (earlier ? " from line " + start : "") + ", ")
                + problem + (context.contains("flow") ? "; " + RecordBinder.QUOTE_HINT : "");
    }

    private static ConfigFile unreadable(Path file, References references, int line, String cause) {
        return new ConfigFile(
                Optional.of(file),
                Config.EMPTY,
                references.inputs(),
                new Places(file, Map.of()),
                List.of(new Fault(file, line, "", cause)),
                List.of());
    }

    private static Path folderOf(Path file) {
        return requireNonNullElse(file.toAbsolutePath().getParent(), file);
    }

    /** Blames a key if the file has it, and else no place, as for what the command line said. */
    public ConfigException refusal(List<String> path, String cause) {
        return places.has(path) ? new ConfigException(List.of(places.blame(path, cause))) : new ConfigException(cause);
    }

    /** This, if it has no fault; else throws a {@link ConfigException} with all of them. */
    public ConfigFile sound() {
        if (!faults.isEmpty()) {
            throw new ConfigException(faults);
        }
        return this;
    }
}
