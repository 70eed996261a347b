package io.sluice.server.network;

import io.netty.handler.codec.http.HttpHeaders;
import io.sluice.model.Names;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The peers whose word is taken for who the client is, and for the URL that it asked for. */
public final class TrustedProxies {
    public static final TrustedProxies NONE = new TrustedProxies(List.of());

    private record Range(int addressBits, int hostBits, BigInteger network) {
        static Range parse(String text) {
            Matcher parts = Pattern.compile("([^/]+)(?:/([0-9]{1,3}))?").matcher(text);
            Optional<InetAddress> address = parts.matches() ? Forwarded.literal(parts.group(1)) : Optional.empty();
            if (address.isPresent()) {
                byte[] bytes = address.get().getAddress();
                int bits = bytes.length * Byte.SIZE;
                int hostBits = parts.group(2) == null ? 0 : bits - Integer.parseInt(parts.group(2));
                if (hostBits >= 0) {
                    return new Range(bits, hostBits, new BigInteger(1, bytes).shiftRight(hostBits));
                }
            }
            throw new IllegalArgumentException(
                    Names.quote(text) + " is not an IP address or a range, such as 10.0.0.5 or 10.0.0.0/8");
        }

        boolean contains(byte[] address) {
            return address.length * Byte.SIZE == addressBits
                    && new BigInteger(1, address).shiftRight(hostBits).equals(network);
        }
    }

    private final List<String> written;
    private final List<Range> ranges;

    /** Takes addresses and CIDR ranges. */
    public TrustedProxies(List<String> ranges) {
        written = List.copyOf(ranges);
        this.ranges = ranges.stream().map(Range::parse).toList();
    }

    public TrustedProxies andLoopback() {
        return new TrustedProxies(
                Stream.concat(written.stream(), Stream.of("127.0.0.0/8", "::1")).toList());
    }

    public boolean isEmpty() {
        return ranges.isEmpty();
    }

    public boolean contains(InetAddress peer) {
        for (int i = 0; i < ranges.size(); i++) {
            if (ranges.get(i).contains(peer.getAddress())) {
                return true;
            }
        }
        return false;
    }

    /**
     * The nearest hop that is not trusted: what lies beyond it is only that hop's own claim. Where a trusted proxy names
     * no address, it stands for its client.
     */
    public InetAddress client(InetAddress peer, HttpHeaders headers) {
        if (!contains(peer)) {
            return peer;
        }
        InetAddress client = peer;
        for (String hop : Forwarded.hops(headers).reversed()) {
            Optional<InetAddress> before = contains(client) ? Forwarded.address(hop) : Optional.empty();
            if (before.isEmpty()) {
                break;
            }
            client = before.get();
        }
        return client;
    }
}
