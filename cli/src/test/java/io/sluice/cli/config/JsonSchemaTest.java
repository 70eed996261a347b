package io.sluice.cli.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonSchemaTest {
    private static final Schema SCHEMA =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(JsonSchema.text());

    @TempDir
    Path folder;

    @Test
    void thePublishedFileIsCurrent() {
        assertThat(Path.of("../docs/sluice.schema.json"))
                .as("run `./sluice schema > docs/sluice.schema.json`")
                .hasContent(JsonSchema.text());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | lake: data
            true  | lake: 2024
            true  | lake: {url: "s3://b1b/x", region: eu-west-1, follow: ["s3://c1c", {url: "s3://d1d", profile: p}]}
            true  | shortcuts:~  a: x/{y}/*.csv~  b: {url: "x/{y}/*.csv", prune: true}
            true  | tables:~views:~routes:~cache:
            true  | tables:~  t:~  u: {warm: [a, 7], freshness: 0, key: [a], ignore_case: }
            true  | tables: {t: {freshness: 1.5 S, relations: {r: {to: u, "on": {a: b}, reverse: s}}}}
            true  | views: {v: {sql: SELECT 1, materialize: true, rights: owner}, w: {sql_file: w.sql}}
            true  | views: {v: {sql: SELECT 1, materialize: "${env:YES}"}, w: {sql: SELECT 1, materialize: "True"}}
            true  | routes:~- {path: "/api/a/{b}", table: t, select: [c], rename: {c: d}, envelope: false}
            true  | routes:~- {path: /api/a, sql: SELECT $n, parameters: {n: {type: integer, default: 5}}}
            true  | auth: none~public_url: https://a.example~cache: {size: 2GiB}~limits: {sql_memory: "${env:SIZE}"}
            true  | auth: {keys: [{name: a, secret: k3Jf9zQ0pLm7Xw2Rt5YbN8c, roles: [r], claims: {a: 1, b: [2, 3]}}]}~roles: {r: }
            true  | auth: {anonymous: r}~roles: {r: {tables: {t: {}, u: {include: a, exclude: [], rows: a eq 1}}, sql: true}}
            true  | auth: {oidc: {issuer: "https://a.example", audience: a, role_claims: [], role_mapping: {g: {x: r}}}}~roles: {r: }
            true  | auth: none~cors: {origins: ["*"]}~trusted_proxies: [10.0.0.0/8]~log: {access: false, slow: 2s}
            true  | limits: {requests_per_second: 10, concurrent_requests: "5", shutdown_grace: 0}
            false | auth:
            false | auth: {}
            false | auth: {keys: [{name: a, secret: k3Jf9zQ0pLm7Xw2Rt5YbN8c}]}
            false | auth: {oidc: {issuer: "https://a.example"}}
            false | auth: {oidc: {issuer: "https://a.example", audience: []}}
            false | auth: {anonymous: r}~roles: {r: {tables: {t: {include: []}}}}
            false | auth: {anonymous: r}~roles: {r: {tables: {t: {exclude: }}}}
            false | auth: {anonymous: r}~roles: {r: {tables: {t: {rows: }}}}
            false | auth: {anonymous: r}~roles: {r: {tables: {t: }}}
            false | tls: {certificate: w.sql}
            false | limits: {requests_per_second: 0}
            false | limits: {concurrent_requests: 1.5}
            false | lak: data
            false | lake:
            false | lake: [a]
            false | lake: {sas: a}
            false | lake: {url: "s3://b1b", sass: a}
            false | lake: {url: "s3://b1b", sign_in: magic}
            false | auth: anyone
            false | tables: [t]
            false | tables: {t: {warm: a}}
            false | tables: {t: {warm: [[a]]}}
            false | tables: {t: {freshness: 10}}
            false | tables: {t: {freshness: 10 weeks}}
            false | tables: {t: {relations: {r: {to: u}}}}
            false | tables: {t: {relations: {r: {to: u, "on": {}}}}}
            false | tables: {t: {relations: {r: {"on": {a: b}}}}}
            false | views: {v: }
            false | views: {v: {sql: " "}}
            false | views: {v: {materialize: true}}
            false | views: {v: {sql: SELECT 1, sql_file: w.sql}}
            false | views: {v: {sql: SELECT 1, materialize: maybe}}
            false | routes: {path: /api/a, table: t}
            false | routes: [{table: t}]
            false | routes: [{path: /api/a}]
            false | routes: [{path: /api/a, table: t, sql: SELECT 1}]
            false | routes: [{path: /api/a, table: t, parameters: {n: {type: number}}}]
            false | cache: {size: 10}
            false | [lake]
            """)
    void judgesAFileAsTheLoaderDoes(boolean sound, String lines) throws IOException {
        String yaml = lines.replace('~', '\n');
        Files.writeString(folder.resolve("w.sql"), "SELECT 1");
        ConfigFile file = ConfigFile.read(
                Files.writeString(folder.resolve("sluice.yaml"), yaml), Map.of("YES", "true", "SIZE", "1GB"));
        var errors = SCHEMA.validate(yaml, InputFormat.YAML);

        assertThat(file.faults().isEmpty()).as("the loader: %s", file.faults()).isEqualTo(sound);
        assertThat(errors.isEmpty()).as("the schema: %s", errors).isEqualTo(sound);
    }
}
