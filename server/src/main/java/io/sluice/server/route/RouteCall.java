package io.sluice.server.route;

import io.sluice.engine.Failures;
import io.sluice.engine.SqlRequest;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Grants;
import io.sluice.model.query.Query;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What a request to a route asks of the engine. */
public sealed interface RouteCall {
    /** {@code definition} changes whenever the route does, and is the same in every process. */
    record OfTable(Route route, String definition, Query query) implements RouteCall {
        /** The same reply, but its failure names no table or column, which could be the route's and hidden. */
        public static <T> CompletableFuture<T> screen(CompletableFuture<T> reply, Grants grants) {
            return grants.access().seesAll() || (reply.isDone() && !reply.isCompletedExceptionally())
                    ? reply
                    : reply.exceptionallyCompose(failure -> CompletableFuture.failedFuture(screened(failure)));
        }

        private static Throwable screened(Throwable failure) {
            return Failures.unwrap(failure) instanceof SluiceException known
                            && (known.code() == ErrorCode.UNKNOWN_COLUMN || known.code() == ErrorCode.TABLE_NOT_FOUND)
                    ? new SluiceException(
                            known.code(),
                            "This route, or an option that you gave it, names something that is not there or that your"
                                    + " roles do not grant. /catalog lists your tables and their columns.",
                            known)
                    : failure;
        }
    }

    /** {@code format} is the value of {@code $format}. */
    record OfSql(Route route, SqlRequest request, Optional<String> format) implements RouteCall {}
}
