package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code sluice check} says of {@code auth}, {@code roles} and the keys for the network. */
@Timeout(120)
class CheckAccessTest {
    private static final String SECRET = "hunter2Jf9zQ0pLm7Xw2Rt5YbN8c";
    private static final Map<String, String> VARIABLES =
            Map.of("KEY", SECRET, "UNRESOLVED", "@Microsoft.KeyVault(VaultName=hunter2;SecretName=billing)");
    private static final String FAULTY = """
            lake: lake
            auth:
              keys:
                - {name: a, secret: "${env:KEY}", role: partnr}
              oidc:
                issuer: https://login.microsoftonline.com/${env:TENANT}/v2.0
                audience: api://sluice
                role_mapping:
                  scp: {Read: [partner, nobody]}
            roles:
              partner:
                tables:
                  peple: {}
                  people:
                    exclude: [nam]
                  towns:
                    rows: id eq 'London'
                views: [nams]
                routes: [cont]
              broken:
                tables:
                  towns:
                    rows: id eq
            views:
              names: {sql: SELECT name FROM people}
            routes:
              - {name: count, path: /api/count, sql: SELECT count(*) FROM people, rights: owner}
            """;

    @TempDir
    Path home;

    @Test
    void aMisspeltLimitOnAPatternStopsTheStart() throws IOException {
        SmallLake.writeIn(home);
        Files.writeString(home.resolve("sluice.yaml"), """
                lake: lake
                auth: {keys: [{name: a, secret: "${env:KEY}", role: staff}]}
                roles:
                  staff:
                    tables:
                      "*": {}
                      peple: {exclude: [name]}
                """);
        try (Run run = new Run(home, VARIABLES)) {
            assertThat(run.toEnd("serve", "--port", "0")).isEqualTo(1);
            assertThat(run.err.toString()).contains("sluice.yaml:7", "peple");
        }
    }

    @Test
    void holdsRolesAgainstTheLake() throws IOException {
        SmallLake.writeIn(home);

        assertThat(places(check(FAULTY, Map.of("KEY", SECRET, "TENANT", "11111111-2222-3333-4444-555555555555"))))
                .containsExactly(
                        "4: auth.keys.role",
                        "9: auth.oidc.role_mapping.scp.Read",
                        "13: roles.partner.tables.peple",
                        "15: roles.partner.tables.people.exclude",
                        "17: roles.partner.tables.towns.rows",
                        "18: roles.partner.views",
                        "19: roles.partner.routes",
                        "23: roles.broken.tables.towns.rows");
    }

    @Test
    void needsNoSecretOffline() throws IOException {
        assertThat(places(check(FAULTY + "tls: {certificate: absent.pem, key: absent.pem}", Map.of(), "--offline")))
                .containsExactly(
                        "4: auth.keys.role",
                        "9: auth.oidc.role_mapping.scp.Read",
                        "18: roles.partner.views",
                        "19: roles.partner.routes",
                        "23: roles.broken.tables.towns.rows");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            hunter2                          | 3: auth.keys.secret: a key needs at least 20 characters
            hunter2!hunter2!hunter2!         | 3: auth.keys.secret: this key is too repetitive
            hunter2222222222222222222222     | 3: auth.keys.secret: this key is too repetitive
            hunter2 is my password for this  | 3: auth.keys.secret: a key takes only printable ASCII
            "${env:UNRESOLVED}"              | 3: auth.keys.secret: this is a Key Vault reference that Azure has not resolved
            "${env:KEY}"                     | 4: auth.keys.secret: the key on line 3 has the same secret
            Jf9zQ0pLm7Xw2Rt5YbN8c,hunter2    | 3: auth.keys: a key has no value
            *hunter2Jf9zQ0pLm7Xw2Rt5YbN8c    | 3: not valid YAML: found undefined alias
            """)
    void refusesAnUnfitSecretWithoutRepeatingIt(String secret, String fault) throws IOException {
        assertThat(check("""
                auth:
                  keys:
                    - {name: a, role: r, secret: %s}
                    - {name: b, role: r, secret: "${env:KEY}"}
                roles: {r: }
                lake: lake
                """.formatted(secret), VARIABLES, "--offline"))
                .singleElement()
                .asString()
                .startsWith(fault)
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            roles: {r: {sql: true}}              | 2: roles: roles hide nothing unless callers sign in
            auth: none~roles: {r: {sql: true}}   | 3: roles: roles hide nothing unless callers sign in
            auth:                                | 2: auth: needs keys, oidc or anonymous
            auth: {anonymous: r}                 | 2: auth.anonymous: there is no such role
            auth: {anonymous: r}~roles: {r: {tables: {t: }}}        | 3: roles.r.tables.t: needs include, exclude or rows
            auth: {anonymous: r}~roles: {r: {tables: {hr_*: {}}}}   | 3: roles.r.tables.hr_*: the only patterns are
            auth: {anonymous: r}~roles: {r: {tables: {"*.a.*": {}}}} | 3: roles.r.tables.*.a.*: the only patterns are
            trusted_proxies: [10.0.0.0/8]        | 2: trusted_proxies: A list of trusted_proxies lets other machines
            trusted_proxies:~- ::1~- proxy       | 4: trusted_proxies: 'proxy' is not an IP address
            cors: {origins: ["*"]}               | 2: cors: "*" in cors.origins lets any web page
            cors: {origins: [app.example.com]}   | 2: cors: 'app.example.com' is not an origin
            tls: {certificate: sluice.yaml, key: sluice.yaml} | 2: tls:
            """)
    void refusesWhatWouldOnlyLookSafe(String lines, String fault) throws IOException {
        assertThat(check("lake: lake\n" + lines.replace('~', '\n'), VARIABLES, "--offline"))
                .singleElement()
                .asString()
                .startsWith(fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http://id.example.com                                  | expected an https URL
            https://ada:hunter2@id.example.com                     | expected an https URL
            https://login.microsoftonline.com/common/v2.0          | everybody's tenants
            https://login.microsoftonline.com/Organizations        | everybody's tenants
            https://login.microsoftonline.us/organizations/v2.0    | everybody's tenants
            https://login.microsoftonline.com/example.com/v2.0     | the tenant's ID and not its domain
            """)
    void refusesAnUnsafeIssuer(String issuer, String cause) throws IOException {
        assertThat(check("lake: lake\nauth: {oidc: {audience: a, issuer: '" + issuer + "'}}", VARIABLES, "--offline"))
                .singleElement()
                .asString()
                .startsWith("2: auth.oidc.issuer: ")
                .contains(cause)
                .doesNotContain("hunter2");
    }

    @Test
    void printsNoKey() throws IOException {
        ConfigFile file = ConfigFile.read(Files.writeString(home.resolve("sluice.yaml"), """
                auth: {keys: [{name: billing, secret: "${env:KEY}", role: r}]}
                roles: {r: }
                tls: {certificate: "${env:KEY}", key: "${env:KEY}"}
                """), VARIABLES);

        assertThat(file.faults()).hasSize(2).asString().doesNotContain("hunter2");
        assertThat(file.config().toString()).contains("billing").doesNotContain("hunter2");
    }

    private List<String> check(String yaml, Map<String, String> variables, String... options) throws IOException {
        Files.writeString(home.resolve("sluice.yaml"), yaml);
        try (Run run = new Run(home, variables)) {
            assertThat(run.toEnd(("check " + String.join(" ", options)).split(" ")))
                    .as(run.err::toString)
                    .isOne();
            return run.out
                    .toString()
                    .lines()
                    .map(line -> line.replaceFirst("^.*?sluice\\.yaml:", ""))
                    .toList();
        }
    }

    private static List<String> places(List<String> faults) {
        return faults.stream()
                .map(fault -> fault.replaceFirst("^(\\d+: [^:]+): .*", "$1"))
                .toList();
    }
}
