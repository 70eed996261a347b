package io.sluice.cli.config;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Faults in the configuration, one a line. The message is for whoever runs Sluice, and holds no secret. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Fault> faults;

    /** A fault that has no place in a file. */
    public ConfigException(String message) {
        this(List.of(new Fault(Path.of(""), 0, "", message)));
    }

    public ConfigException(List<Fault> faults) {
        super(faults.stream().map(Fault::toString).collect(Collectors.joining("\n")));
        this.faults = List.copyOf(faults);
    }

    public List<Fault> faults() {
        return faults;
    }
}
