package io.sluice.engine.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.RowStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The lake's errors name files, whose paths hold partition values, and columns; a view's name what it reads. A caller
 * from whom anything is hidden hears only the kind of failure, and the log gets the rest.
 */
public final class Redaction {
    private static final Logger LOG = LoggerFactory.getLogger(Redaction.class);

    /** A fault that fails every request is logged once a minute. */
    private final Cache<String, Boolean> logged = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(1024)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    /** {@code subject} is what the caller asked for, as the start of a sentence. */
    public SluiceException of(SluiceException failure, String subject) {
        String message = switch (failure.code()) {
            case TABLE_UNREADABLE ->
                subject + " cannot be read: it is broken, or needs a table or column that your roles do not grant."
                        + " The server's log has the cause.";
            case STORAGE_UNAVAILABLE -> subject + " cannot be read, as the storage failed. Try again.";
            case GONE ->
                "The cursor has expired, or the state that was being read is no longer there. Start again from the"
                        + " first page.";
            default -> null;
        };
        if (failure.code() == ErrorCode.FORBIDDEN && failure.getCause() instanceof SluiceException misfit) {
            log(subject + " is denied, as a role does not fit. " + misfit.getMessage());
        } else if (message != null && failure.code() != ErrorCode.GONE) {
            log(subject + " cannot be read. " + failure.getMessage());
        }
        return message == null ? failure : new SluiceException(failure.code(), message, failure);
    }

    /** The same rows, whose failures are redacted. */
    public RowStream of(RowStream rows, String subject) {
        return new RowStream() {
            @Override
            public @Nullable Batch next() {
                try {
                    return rows.next();
                } catch (SluiceException e) {
                    throw of(e, subject);
                }
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }

    private void log(String message) {
        if (logged.asMap().putIfAbsent(message, true) == null) {
            LOG.warn("{}", message);
        }
    }
}
