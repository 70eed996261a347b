package io.sluice.cli.pack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.cli.config.ByteSize;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.pack.FunctionApp.AuthLevel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runtime and the jars need a built Sluice, so {@code .ci/check-function} tests those. */
class FunctionAppTest {
    @TempDir
    Path home;

    @TempDir
    Path app;

    @Test
    void carriesTheConfigurationAndItsSqlButNoOtherFile() throws IOException {
        Files.writeString(Files.createDirectory(home.resolve("sql")).resolve("a view.sql"), "SELECT 1");
        Files.writeString(home.resolve("route.sql"), "SELECT 2");
        Path secret = Files.writeString(home.resolve("secret"), "0123456789abcdef");
        String yaml = """
                lake: s3://lake
                auth: none
                cursor_secret: ${file:%s}
                views:
                  one: {sql_file: sql/a view.sql, materialize: "${env:STORED}"}
                routes:
                  - {name: two, path: /two, sql_file: ./route.sql}
                """.formatted(secret);

        describe(yaml, "2GiB", AuthLevel.FUNCTION);

        try (Stream<Path> files = Files.walk(app)) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(file -> app.relativize(file).toString()))
                    .containsExactlyInAnyOrder(
                            "host.json",
                            "sluice/function.json",
                            "config/sluice.yaml",
                            "config/sql/a view.sql",
                            "config/route.sql");
        }
        assertThat(app.resolve("config/sluice.yaml")).hasContent(yaml);
    }

    @Test
    void tellsTheHostToStreamEveryPathToAHandlerThatFitsThePlan() throws IOException {
        describe("lake: s3://lake\nauth: none\ncursor_secret: ${env:SECRET}", "4GiB", AuthLevel.ADMIN);

        JsonNode host = read("host.json");
        assertThat(host.at("/extensions/http/routePrefix").textValue()).isEmpty();
        assertThat(host.at("/customHandler/enableProxyingHttpRequest").booleanValue())
                .isTrue();
        assertThat(host.at("/customHandler/description/arguments").valueStream().map(JsonNode::textValue))
                .contains("-Xmx1280m", "-Dsluice.memory=4026531840", "-Dsluice.disk=500000000");
        JsonNode trigger = read("sluice/function.json").at("/bindings/0");
        assertThat(trigger.get("route").textValue()).isEqualTo("{*path}");
        assertThat(trigger.get("authLevel").textValue()).isEqualTo("admin");
    }

    private void describe(String yaml, String memory, AuthLevel level) throws IOException {
        ConfigFile configFile = ConfigFile.readOffline(Files.writeString(home.resolve("prod.yaml"), yaml), Map.of());
        FunctionPlan plan = FunctionPlan.ofInstance(ByteSize.parse(memory), ByteSize.parse("500MB"));
        new FunctionApp(configFile.sound(), plan, level).describe(app);
    }

    private JsonNode read(String name) throws IOException {
        return new ObjectMapper().readTree(app.resolve(name).toFile());
    }
}
