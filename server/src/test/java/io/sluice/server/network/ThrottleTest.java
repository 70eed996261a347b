package io.sluice.server.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.SluiceException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    private static final InetAddress CLIENT = InetAddress.ofLiteral("192.0.2.1");
    private static final int PLENTY = 5000;

    private long now = -5;
    private final Throttle throttle = new Throttle(() -> now);

    private static int admitted(Runnable request) {
        for (int i = 0; i < PLENTY; i++) {
            try {
                request.run();
            } catch (SluiceException _) {
                return i;
            }
        }
        return PLENTY;
    }

    @Test
    void aRateAllowsOneSecondsBurstAndRefillsEvenly() {
        CallerLimits limits = new CallerLimits(Optional.of(30), Optional.empty());
        Runnable request = () -> throttle.admit("a", CLIENT, limits).close();
        assertThat(admitted(request)).isEqualTo(30);
        now += Duration.ofMillis(100).toNanos();
        assertThat(admitted(request)).isEqualTo(3);
        now += Duration.ofDays(1).toNanos();
        assertThat(admitted(request)).isEqualTo(30);
    }

    @Test
    void byDefaultOnlyWhatASignedInCallerHasUnderWayIsLimited() {
        assertThat(admitted(() -> throttle.admit(CLIENT, CallerLimits.DEFAULT))).isEqualTo(PLENTY);
        assertThat(admitted(
                        () -> throttle.admit("a", CLIENT, CallerLimits.DEFAULT).close()))
                .isEqualTo(PLENTY);
        assertThat(admitted(() -> throttle.admit("a", CLIENT, CallerLimits.DEFAULT)))
                .isEqualTo(100);
    }

    @Test
    void anIpv6ClientIsItsWholeNetwork() {
        CallerLimits one = new CallerLimits(Optional.empty(), Optional.of(1));
        throttle.admit(InetAddress.ofLiteral("2001:db8::1"), one);
        throttle.admit(InetAddress.ofLiteral("2001:db8:0:1::1"), one);
        assertThatThrownBy(() -> throttle.admit(InetAddress.ofLiteral("2001:db8::2"), one))
                .hasMessageContaining("concurrent_requests");
    }

    @Test
    void afterTooManyFailuresARightGuessLooksLikeAWrongOne() {
        InetAddress other = InetAddress.ofLiteral("192.0.2.2");
        throttle.admit("known", CLIENT, CallerLimits.DEFAULT);
        throttle.admit("known", other, CallerLimits.DEFAULT);
        throttle.admit("guessed", other, CallerLimits.DEFAULT);
        assertThat(admitted(() -> throttle.countFailedSignIn(CLIENT))).isEqualTo(100);

        assertThatThrownBy(() -> throttle.admit("guessed", CLIENT, CallerLimits.DEFAULT))
                .hasMessageContaining("sign-ins");
        throttle.admit("known", CLIENT, CallerLimits.DEFAULT);
        now += Duration.ofSeconds(1).toNanos();
        throttle.admit("guessed", CLIENT, CallerLimits.DEFAULT);
        assertThat(admitted(() -> throttle.countFailedSignIn(CLIENT))).isEqualTo(10);
    }
}
