package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.sluice.cli.config.ConfigFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LendingTest {
    private static final int ROWS = 400_000;
    private static final String PARTNER = "partner-0123456789abcdefghij";
    private static final String READER = "reader-0123456789abcdefghij";

    @TempDir
    Path home;

    private ConfigFile lending(String condition) throws IOException {
        String yaml = """
                lake: lake
                views:
                  lent: {sql: SELECT * FROM t WHERE %s, rights: owner}
                auth:
                  keys: [{name: partner, secret: %s, role: partner}, {name: reader, secret: %s, role: reader}]
                roles:
                  partner: {views: [lent]}
                  reader: {tables: {t: {include: [id, text]}}}
                """.formatted(condition, PARTNER, READER);
        return ConfigFile.read(Files.writeString(home.resolve("sluice.yaml"), yaml), Map.of())
                .sound();
    }

    private static InputStream stream(Service service, String table, String key) throws IOException {
        URLConnection connection = URI.create(service.url() + "/api/" + table + "?$format=ndjson")
                .toURL()
                .openConnection();
        connection.setRequestProperty("X-API-Key", key);
        return connection.getInputStream();
    }

    @Test
    void narrowingAViewWithItsOwnersRightsEndsTheStreamsOfThoseItIsLentTo() throws IOException {
        SmallLake.add(home, "t", "SELECT range AS id, repeat('x', 100) AS text FROM range(" + ROWS + ")");
        Sources sources = Sources.of(home.resolve("lake"));
        try (Workspace workspace =
                        Workspace.open(new Environment(Map.of("HOME", home.toString()), home), lending("id >= 0"));
                Service service = new Service(workspace, sources, "127.0.0.1", 0);
                InputStream lent = stream(service, "lent", PARTNER);
                InputStream own = stream(service, "t", READER)) {
            assertThat(service.apply(lending("id < 5"), sources)).isTrue();

            assertThatIOException().isThrownBy(lent::readAllBytes);
            assertThat(own).asString(UTF_8).hasLineCount(ROWS);
        }
    }
}
