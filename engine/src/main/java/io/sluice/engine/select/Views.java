package io.sluice.engine.select;

import io.sluice.engine.EngineSettings;
import io.sluice.lake.Snapshot;
import io.sluice.lake.StoredField;
import io.sluice.lake.TableFormat;
import io.sluice.lake.catalog.Listing;
import io.sluice.lake.catalog.Reading;
import io.sluice.lake.catalog.Unidentified;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.type.Field;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Makes views ready to be served like tables. Safe for concurrent use; calls block unless they say otherwise. */
public final class Views {
    private final Context context;

    Views(Context context) {
        this.context = context;
    }

    /** Whether a name is that of a view, though a table may have it too. Never blocks. */
    public boolean has(String name) {
        return context.definitions().named(name).isPresent();
    }

    /**
     * A view's latest state; empty if a table has its name.
     *
     * @param anew whether its tables are looked at again, however lately they were
     */
    public Optional<ViewState> latest(String name, Access access, boolean anew) {
        return read(name, access, Instant.now(), freshness -> anew ? Duration.ZERO : freshness.dividedBy(4));
    }

    /** Like {@link #latest}, but with the clock where it stood for the state of this version. */
    public Optional<ViewState> at(String name, Access access, long version) {
        Instant time = version == 0 ? Instant.now() : Instant.EPOCH.plus(version, ChronoUnit.MICROS);
        return read(name, access, time, UnaryOperator.identity());
    }

    /** Whether a name is that of a view with its owner's rights. Never blocks. */
    public boolean runsAsOwner(String name) {
        return context.definitions()
                .named(name)
                .filter(view -> context.definitions().of(view).rights() == EngineSettings.Rights.OWNER)
                .isPresent();
    }

    /** The caller's views, none of which is run. */
    public Listing list(Access access) {
        List<Reading> readable = new ArrayList<>();
        List<Unidentified> broken = new ArrayList<>();
        Versions versions = new Versions(context, UnaryOperator.identity(), true);
        Resolver resolver = new Resolver(context, versions, Instant.now(), false, new Cancellation());
        for (String view :
                context.definitions().names().stream().filter(access::hasView).toList()) {
            try {
                Optional<String> rival = versions.rival(view, access);
                if (rival.isPresent()) {
                    throw AllowList.refusal("View " + Names.quote(view) + " is not served, since table "
                            + Names.quote(rival.get()) + " has its name. Rename the view.");
                }
                List<Field> columns = resolver.view(view, access).columns();
                readable.add(new Reading(view, withoutFiles(view, 0, "", columns), System.nanoTime()));
            } catch (SluiceException e) {
                broken.add(new Unidentified(view, e.getMessage()));
            }
        }

        return new Listing(readable, broken);
    }

    static long version(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }

    private Optional<ViewState> read(String name, Access access, Instant time, UnaryOperator<Duration> maxAge) {
        long start = System.nanoTime();
        Versions versions = new Versions(context, maxAge, false);
        return versions.view(name, access).map(view -> {
            Instant now = time.truncatedTo(ChronoUnit.MICROS);
            Source source = new Resolver(context, versions, now, true, new Cancellation()).view(view, access);
            boolean steady = source.volatility().compareTo(Volatility.DAY) <= 0;
            Duration freshness = steady ? versions.leastFreshness(view) : Duration.ZERO;
            // Each table was checked within its own maximum age, and so stays fresh for at least as long as this.
            long checked = start - maxAge.apply(freshness).toNanos();
            return switch (source) {
                case Source.Table stored ->
                    new ViewState(new Reading(view, stored.snapshot(), checked), freshness, new ViewState.Stored(true));
                case Source.View live -> {
                    ViewQuery query =
                            context.query(view, live, live.volatility().time(now));
                    yield query.canBePaged()
                            ? new ViewState(
                                    new Reading(view, withoutFiles(query), checked), freshness, rows(live, query))
                            : new ViewState(
                                    new Reading(view, stored(query), checked), freshness, new ViewState.Stored(steady));
                }
            };
        });
    }

    private static ViewState.Rows rows(Source.View view, ViewQuery query) {
        return Projection.of(view).<ViewState.Rows>map(rows -> rows).orElseGet(() -> new ViewState.Computed(query));
    }

    private Snapshot stored(ViewQuery query) {
        return context.stored()
                .get(query, new Cancellation())
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.STORAGE_UNAVAILABLE,
                        "View " + Names.quote(query.name()) + " may give other rows each time it runs, so it is served"
                                + " from the cache, which cannot take it. Raise cache.size, or read it with SQL."));
    }

    private static Snapshot withoutFiles(ViewQuery query) {
        return withoutFiles(
                query.name(),
                version(query.time()),
                query.select().fingerprint().toString(),
                query.fields());
    }

    private static Snapshot withoutFiles(String view, long version, String state, List<Field> columns) {
        return new Snapshot(
                TableFormat.VIEW,
                "view " + view,
                version,
                state,
                columns.stream().map(StoredField::byName).toList(),
                List.of());
    }
}
