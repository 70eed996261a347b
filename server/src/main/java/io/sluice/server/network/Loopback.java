package io.sluice.server.network;

import io.netty.util.NetUtil;
import java.net.InetAddress;

/** Recognises this machine's own names, without asking DNS: a name that resolves here may belong to anyone. */
public final class Loopback {
    private Loopback() {}

    public static boolean isName(String host) {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        return address != null ? address.isLoopbackAddress() : host.equalsIgnoreCase("localhost");
    }
}
