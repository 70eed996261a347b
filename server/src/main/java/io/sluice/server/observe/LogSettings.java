package io.sluice.server.observe;

import java.time.Duration;

/**
 * Which requests get a line.
 *
 * @param access whether all do
 * @param slow one that takes this long always does, and its line says where the time went
 */
public record LogSettings(boolean access, Duration slow) {
    public static final Duration DEFAULT_SLOW = Duration.ofSeconds(1);
    public static final LogSettings DEFAULT = new LogSettings(false, DEFAULT_SLOW);
}
