package io.sluice.server.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrustedProxiesTest {
    private static final TrustedProxies PROXIES = new TrustedProxies(List.of("10.0.0.0/9", "192.0.2.7", "fd00::/8"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10.128.0.1 | x-forwarded-for=198.51.100.1                                | 10.128.0.1
            10.127.0.1 | x-forwarded-for=198.51.100.1                                | 198.51.100.1
            10.0.0.1   | x-forwarded-for=198.51.100.9, 198.51.100.1:4711, 192.0.2.7  | 198.51.100.1
            10.0.0.1   | x-forwarded-for=198.51.100.9 & x-forwarded-for=198.51.100.1 | 198.51.100.1
            10.0.0.1   | x-forwarded-for=10.0.0.3, 10.0.0.2                          | 10.0.0.3
            10.0.0.1   | x-forwarded-for=198.51.100.9, unknown                       | 10.0.0.1
            10.0.0.1   | x-forwarded-for=198.51.100.9,                               | 10.0.0.1
            10.0.0.1   | x-forwarded-for=::ffff:198.51.100.1                         | 198.51.100.1
            10.0.0.1   | forwarded=for=198.51.100.9 & x-forwarded-for=198.51.100.1   | 198.51.100.1
            10.0.0.1   | forwarded=for=198.51.100.9, proto=https                     | 10.0.0.1
            fd00::1    | forwarded=for=198.51.100.9, by=x;For="[2001:db8::1]:4711"   | 2001:db8::1
            fd00::1    | x-forwarded-for=2001:db8::1, [fd00::2]                      | 2001:db8::1
            ::a00:1    | x-forwarded-for=198.51.100.1                                | ::a00:1
            """)
    void theClientIsTheNearestHopThatIsNotTrusted(String peer, String lines, String client) {
        HttpHeaders headers = new DefaultHttpHeaders();
        for (String line : lines.split(" & ", -1)) {
            String[] parts = line.split("=", 2);
            headers.add(parts[0], parts[1]);
        }
        assertThat(PROXIES.client(InetAddress.ofLiteral(peer), headers)).isEqualTo(InetAddress.ofLiteral(client));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "localhost", "10.1", "10.0.0.256", "10.0.0.0/33", "10.0.0.0/", "::/129", "*"})
    void refusesWhatIsNoAddressOrRange(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new TrustedProxies(List.of(text)))
                .withMessageContaining("10.0.0.0/8");
    }
}
