package io.sluice.cli.pack;

import static java.util.Objects.requireNonNull;

import io.sluice.cli.config.ConfigException;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.config.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * What of a configuration goes into a package: the file as it is written, and its {@code sql_file}s. No reference is
 * resolved and no other file is taken, since any of those may be a secret.
 */
final class CarriedFiles {
    static final String CONFIGURATION = "sluice.yaml";

    // Keys, with their steps joined by slashes.
    private static final Pattern SQL_FILE = Pattern.compile("(views|routes)/[^/]+/sql_file");
    private static final Pattern PLACE =
            Pattern.compile("(lake|shortcuts/[^/]+)(/url|(/follow/\\d+)?/(token_file|client_certificate))?");
    private static final Pattern SIGN_IN = Pattern.compile("(lake|shortcuts/[^/]+)(/follow/\\d+)?/sign_in");

    private static final Pattern RELATIVE_REFERENCE = Pattern.compile("(?<!\\$)\\$\\{file:(?!/)");
    private static final Pattern ELSEWHERE = Pattern.compile("/|\\$\\{|\\w+:/");
    private static final Set<String> PERSONAL_SIGN_INS = Set.of("cli", "browser", "device_code");

    private final ConfigFile configFile;
    private final Path file;
    private final Set<Path> sqlFiles = new LinkedHashSet<>();
    private final List<Fault> faults = new ArrayList<>();

    private CarriedFiles(ConfigFile configFile) {
        this.configFile = configFile;
        file = configFile.file().orElseThrow().toAbsolutePath();
    }

    /** @throws ConfigException if the configuration, which must be sound, needs what stays on this machine */
    static CarriedFiles of(ConfigFile configFile) throws IOException {
        CarriedFiles carried = new CarriedFiles(configFile);
        new Compose(LoadSettings.builder().build())
                .composeString(Files.readString(carried.file))
                .ifPresent(root -> carried.visit(List.of(), root));
        if (!carried.faults.isEmpty()) {
            throw new ConfigException(carried.faults);
        }
        return carried;
    }

    void copyTo(Path folder) throws IOException {
        copy(file, folder.resolve(CONFIGURATION));
        for (Path sqlFile : sqlFiles) {
            copy(file.resolveSibling(sqlFile), folder.resolve(sqlFile));
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        Files.createDirectories(requireNonNull(to.getParent()));
        Files.write(to, Files.readAllBytes(from));
    }

    private void visit(List<String> path, Node node) {
        switch (node) {
            case MappingNode mapping -> {
                for (NodeTuple entry : mapping.getValue()) {
                    visit(below(path, ((ScalarNode) entry.getKeyNode()).getValue()), entry.getValueNode());
                }
            }
            case SequenceNode sequence -> {
                for (int i = 0; i < sequence.getValue().size(); i++) {
                    visit(below(path, Integer.toString(i)), sequence.getValue().get(i));
                }
            }
            default -> visit(path, ((ScalarNode) node).getValue());
        }
    }

    private void visit(List<String> path, String value) {
        String key = String.join("/", path);
        if (SQL_FILE.matcher(key).matches()) {
            sqlFile(path, value);
        } else if (RELATIVE_REFERENCE.matcher(value).find()) {
            refuse(path, "a ${file:} is not packaged, as it may be a secret; use ${env:NAME} and an app setting");
        } else if (PLACE.matcher(key).matches() && !ELSEWHERE.matcher(value).lookingAt()) {
            refuse(path, "a relative path is not packaged; give a storage URL, or the full path on a mounted share");
        } else if (SIGN_IN.matcher(key).matches() && PERSONAL_SIGN_INS.contains(value)) {
            refuse(path, "nobody can sign in at a Function; remove this key to use its managed identity");
        }
    }

    /** The host sets no locale, and without one the JVM opens only ASCII names. */
    private void sqlFile(List<String> path, String name) {
        if (!name.matches("[ -~&&[^$:]]+")) {
            refuse(path, "to be packaged, the name must be a plain path in ASCII, with no reference");
        } else if (name.startsWith("/") || List.of(name.split("/", -1)).contains("..")) {
            refuse(path, "to be packaged, the path must be relative and have no `..`");
        } else {
            sqlFiles.add(Path.of(name));
        }
    }

    private void refuse(List<String> path, String cause) {
        faults.add(configFile.places().blame(path, cause));
    }

    private static List<String> below(List<String> path, String step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }
}
