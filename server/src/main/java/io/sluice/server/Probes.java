package io.sluice.server;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.engine.Engine;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;

/** {@code /health} and {@code /ready}, which anyone may ask. A server that was ready stays so through a reload. */
final class Probes {
    /** Set for good once nothing is being built: later builds come from requests, and DuckDB answers meanwhile. */
    private volatile boolean warm;

    private volatile boolean stopping;

    void noteReadiness(Engine engine) {
        if (!warm && engine.building() == 0) {
            warm = true;
        }
    }

    void noteStopping() {
        stopping = true;
    }

    Reply readiness(Engine engine) {
        if (stopping) {
            throw new SluiceException(ErrorCode.NOT_READY, "Sluice is stopping. Send new requests to another server.");
        }
        if (!warm) {
            throw new SluiceException(
                    ErrorCode.NOT_READY,
                    "The columns under `warm` are still being indexed. Requests are answered meanwhile, more slowly.");
        }
        return health(engine);
    }

    static Reply health(Engine engine) {
        int building = engine.building();
        return Reply.of(
                HttpResponseStatus.OK,
                Body.of(out -> out.raw("{\"status\":\"ok\",\"building\":")
                        .number(building)
                        .raw('}')));
    }
}
