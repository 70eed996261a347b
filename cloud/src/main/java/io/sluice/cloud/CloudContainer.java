package io.sluice.cloud;

import io.sluice.cloud.Faults.Access;
import io.sluice.cloud.Faults.Answer;
import io.sluice.cloud.StorageUrl.Place;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.StorePaths;
import io.sluice.storage.UnavailableException;
import io.sluice.storage.remote.Container;
import io.sluice.storage.remote.TransientFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the three clouds' containers do alike. */
abstract class CloudContainer implements Container {
    /** Longer than any object, yet short enough that no service overflows on a range's end. */
    private static final long LONGEST = 1L << 50;

    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18})");
    static final int RANGE_NOT_SATISFIABLE = 416;

    /**
     * A successful answer to a ranged GET.
     *
     * @param abort drops the connection rather than reading on
     */
    record Ranged(Function<String, Optional<String>> headers, String versionHeader, InputStream body, Runnable abort) {}

    private final Faults faults;

    CloudContainer(Faults faults) {
        this.faults = faults;
    }

    /** Empty if the range starts at or after the object's end. */
    abstract Optional<Ranged> get(String key, long first, long last) throws IOException;

    abstract Optional<ObjectInfo> head(String key) throws IOException;

    abstract boolean isAt(Place place);

    /** What the service said, if the failure is its answer rather than the lack of one. */
    abstract Optional<Answer> answerIn(Exception failure);

    final <T> T call(Access access, String key, Callable<T> call) throws IOException {
        return attempt(access, key, answer -> Optional.empty(), call);
    }

    /** A call that has no result. */
    interface Action {
        void run() throws Exception;
    }

    final void write(String key, Action action) throws IOException {
        call(Access.WRITE, key, () -> {
            action.run();
            return key;
        });
    }

    /** Makes a call to which some answers other than success are no fault, but mean {@code otherwise}. */
    final <T> T call(Access access, String key, Predicate<Answer> expected, T otherwise, Callable<T> call)
            throws IOException {
        return attempt(access, key, answer -> expected.test(answer) ? Optional.of(otherwise) : Optional.empty(), call);
    }

    private <T> T attempt(Access access, String key, Function<Answer, Optional<T>> meaning, Callable<T> call)
            throws IOException {
        if (UrlSpellings.hasDotSegment(key)) {
            throw new NoSuchFileException(id() + "/" + key, null, "a key cannot hold . or .. as a folder");
        }
        try {
            return call.call();
        } catch (Exception e) {
            Answer answer = answerIn(e).orElse(null);
            if (answer == null) {
                throw faults.unanswered(e);
            }
            return meaning.apply(answer).orElseThrow(() -> faults.answered(answer, access, key));
        }
    }

    @Override
    public final String id() {
        return faults.store();
    }

    @Override
    public final Optional<ObjectInfo> stat(String key) throws IOException {
        try {
            return Entries.isFolderMarker(key) ? Optional.empty() : head(key);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public final Download read(String key, long offset, long length) throws IOException {
        long wanted = Math.min(length, LONGEST);
        Optional<Ranged> answer =
                wanted == 0 || Entries.isFolderMarker(key) ? Optional.empty() : get(key, offset, offset + wanted - 1);
        if (answer.isEmpty()) {
            ObjectInfo object = stat(key).orElseThrow(() -> new NoSuchFileException(id() + "/" + key));
            if (wanted > 0 && offset < object.size()) {
                throw new TransientFailure(id() + "/" + key + " was replaced while being read", Duration.ZERO);
            }
            return new Download(object, InputStream.nullInputStream());
        }
        try {
            return download(key, offset, wanted, answer.get());
        } catch (IOException e) {
            answer.get().abort().run();
            throw e;
        }
    }

    private Download download(String key, long offset, long wanted, Ranged answer) throws IOException {
        Function<String, Optional<String>> headers = answer.headers();
        Optional<Matcher> range =
                headers.apply("Content-Range").map(CONTENT_RANGE::matcher).filter(Matcher::matches);
        // A server may ignore the range and send the whole object, which will do only from the start.
        long first = range.map(parts -> Long.parseLong(parts.group(1))).orElse(0L);
        Optional<Long> size = range.map(parts -> parts.group(3))
                .or(() -> headers.apply("Content-Length"))
                .filter(digits -> digits.matches("\\d{1,18}"))
                .map(Long::parseLong);
        Optional<String> version = headers.apply(answer.versionHeader());
        if (size.isEmpty() || version.isEmpty() || (first != offset && size.get() > 0)) {
            throw new UnavailableException(
                    id() + " did not answer with the range asked for, and the object's size and version", null);
        }
        Instant modified =
                headers.apply("Last-Modified").flatMap(Entries::httpDate).orElse(Instant.EPOCH);
        long length = Math.min(wanted, size.get() - first);
        boolean wholeBody = range.isPresent() || length == size.get();
        return new Download(
                Entries.object(key, size.get(), modified, version.get()),
                new RangeStream(answer, length, wholeBody, faults));
    }

    @Override
    public final Optional<String> keyOf(String url) {
        if (url.startsWith("http") && url.startsWith(id() + "/")) {
            return Optional.of(StorePaths.unescape(url.substring(id().length() + 1)))
                    .filter(key -> !UrlSpellings.hasDotSegment(key));
        }
        return StorageUrl.tryParse(url).filter(parsed -> isAt(parsed.place())).map(StorageUrl::key);
    }

    @Override
    public final String toString() {
        return id();
    }
}
