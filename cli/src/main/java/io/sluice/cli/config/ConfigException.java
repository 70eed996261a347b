package io.sluice.cli.config;

import java.util.List;
import java.util.stream.Collectors;

/** Faults in the configuration, one a line. The message is for whoever runs Sluice, and holds no secret. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConfigException(String message) {
        super(message);
    }

    public ConfigException(List<Fault> faults) {
        super(faults.stream().map(Fault::toString).collect(Collectors.joining("\n")));
    }
}
