package io.sluice.server;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.epoll.Epoll;
import io.sluice.engine.Engine;
import io.sluice.model.access.Grants;
import io.sluice.server.network.Throttle;
import io.sluice.server.observe.Observer;
import io.sluice.server.route.Routes;
import java.util.function.Predicate;

/** The HTTP server, through all its configurations. For use by one thread. */
public final class SluiceServer implements AutoCloseable {
    private final Probes probes = new Probes();
    private final Throttle throttle = new Throttle(System::nanoTime);
    private final Observer observer;
    private final Listener listener;
    private ServerSettings settings;

    private SluiceServer(Engine engine, ServerSettings settings, Routes routes, Observer observer) {
        this.observer = observer;
        this.settings = settings;
        observer.configure(settings.log());
        listener = new Listener(router(engine, settings, routes), settings, Limits.DEFAULT, observer);
    }

    /**
     * Loads the network library, which is slow enough to be worth starting early on another thread. Whoever does must
     * call this again before any other use of this package: two threads could deadlock in the library's initializers.
     */
    public static synchronized void loadLibrary() {
        var _ = Epoll.isAvailable();
        ByteBufAllocator.DEFAULT.directBuffer().release();
    }

    /** Returns once requests are accepted. Throws if the address cannot be bound. The observer is left open. */
    public static SluiceServer start(Engine engine, ServerSettings settings, Routes routes, Observer observer) {
        return new SluiceServer(engine, settings, routes, observer);
    }

    public int port() {
        return listener.port();
    }

    public ServerSettings settings() {
        return settings;
    }

    /**
     * Has another engine answer every request from now on, on open connections too, and ends the responses under way
     * whose callers have lost a right. When this returns, no request can still enter the earlier engine, which may then
     * be retired. The address stays as it is.
     *
     * @param redefined whether grants that still read the same may now give less, by a change of a view or a route
     */
    public void switchTo(Engine engine, ServerSettings next, Routes routes, Predicate<Grants> redefined) {
        Router router = router(engine, next, routes);
        listener.switchTo(router, next, call -> router.review(call, redefined));
        observer.configure(next.log());
        settings = next;
    }

    /** Turns {@code /ready} to 503, and waits for responses to finish, for the shutdown grace at most. */
    public void drain() {
        probes.noteStopping();
        listener.drain(settings.shutdownGrace());
    }

    /** Closes every connection, which aborts its response and cancels its query. */
    @Override
    public void close() {
        listener.close();
    }

    private Router router(Engine engine, ServerSettings current, Routes routes) {
        return new Router(engine, current, routes, probes, throttle, observer);
    }
}
