package io.sluice.lake.catalog;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.storage.Parallel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds tables by name, surveying only the folders that the name leads through. */
final class Discovery {
    /**
     * A table, and the folder whose survey showed it.
     *
     * @param checkedAt when the oldest survey that it rests on began
     */
    record Found(Location location, Folder folder, long checkedAt) {
        String name() {
            return location.name().text();
        }
    }

    /** A folder that is yet to be surveyed, and when the oldest survey on the way to it began. */
    private record Visit(Folder folder, long oldest) {}

    private final Site site;
    private final Folder root;
    private final List<String> shortcuts;

    Discovery(Site site, Folder root, List<String> shortcuts) {
        this.site = site;
        this.root = root;
        this.shortcuts = shortcuts;
    }

    /** One for each name, in their order. {@code freshness} gives what to ask of a survey with that default. */
    List<Found> all(Function<Duration, Freshness> freshness) {
        return oneForEachName(collect(
                folder -> Optional.of(folder.survey(freshness.apply(folder.freshness()))),
                prefix -> true,
                System.nanoTime(),
                site.parallel()));
    }

    /** Like {@link #search}, but a remote Delta or Iceberg table is first expected where it was. */
    Optional<Found> find(String name, Freshness freshness) {
        if (!site.isRemote()) {
            return search(name, freshness);
        }
        Freshness recent = new Freshness(freshness.askedAt(), Site.LOCATION_FRESHNESS);
        AtomicBoolean complete = new AtomicBoolean(true);
        List<Found> recalled = collect(
                folder -> {
                    Optional<Checked<Folder.Survey>> survey = folder.recall(recent);
                    complete.compareAndSet(true, survey.isPresent());
                    return survey;
                },
                prefix -> prefix.leadsTo(name),
                freshness.askedAt(),
                Parallel.LOCAL);
        List<Found> best = best(name, recalled);
        boolean certain =
                best.size() == 1 && (complete.get() || best.getFirst().name().equals(name));
        return certain && best.getFirst().location() instanceof Location.Logged
                ? Optional.of(trusted(best.getFirst(), freshness))
                : search(name, freshness);
    }

    /** A remote table's log shows whether the table is still there, so how old the survey is does not matter. */
    Found trusted(Found found, Freshness freshness) {
        return site.isRemote() && found.location() instanceof Location.Logged
                ? new Found(found.location(), found.folder(), freshness.askedAt())
                : found;
    }

    /** Throws the failure of a folder that could not be looked into, if the table may be there. */
    Optional<Found> search(String name, Freshness freshness) {
        List<Found> seen = collect(
                folder -> Optional.of(folder.survey(freshness)),
                prefix -> prefix.leadsTo(name),
                freshness.askedAt(),
                site.parallel());
        List<Found> best = best(name, seen);
        if (best.size() > 1) {
            throw new SluiceException(
                    ErrorCode.TABLE_NOT_FOUND,
                    "The name '%s' fits several tables: %s. Spell one of them exactly."
                            .formatted(name, quoted(best.stream().map(Found::name))));
        }
        if (best.isEmpty()) {
            for (Found found : seen) {
                if (found.location() instanceof Location.Unseen unseen) {
                    throw unseen.failure();
                }
            }
        }
        return best.stream().findFirst();
    }

    SluiceException notFound(String name) {
        List<String> names = new ArrayList<>(knownNames());
        names.removeIf(name::equalsIgnoreCase);
        return notFound(name, names);
    }

    /** Names to suggest, which is not worth listing the whole lake again, nor a remote one for the first time. */
    List<String> knownNames() {
        Freshness anyAge = Freshness.anyAge();
        List<String> names = new ArrayList<>(shortcuts);
        Function<Folder, Optional<Checked<Folder.Survey>>> known = folder -> {
            if (!site.isRemote()) {
                return Optional.of(folder.survey(anyAge));
            }
            Optional<Checked<Folder.Survey>> survey = folder.recall(anyAge);
            if (survey.isEmpty()) {
                names.add(folder.prefix().text());
            }
            return survey;
        };
        oneForEachName(collect(known, prefix -> true, anyAge.askedAt(), Parallel.LOCAL))
                .forEach(found -> names.add(found.name()));
        names.removeIf(String::isEmpty);
        return names;
    }

    static SluiceException notFound(String name, List<String> names) {
        String advice = names.stream()
                .filter(other -> other.toLowerCase(Locale.ROOT).endsWith("." + name.toLowerCase(Locale.ROOT)))
                .findFirst()
                .or(() -> Names.nearest(name, names))
                .map(nearest -> "Did you mean '" + nearest + "'?")
                .orElse("The catalog lists the tables.");
        return new SluiceException(ErrorCode.TABLE_NOT_FOUND, "There is no table " + Names.quote(name) + ". " + advice);
    }

    /** Prefers a table's own name to an alias, and the exact spelling to another case. */
    private static List<Found> best(String name, List<Found> seen) {
        List<Found> matches = oneForEachName(seen.stream()
                .filter(found -> found.location().name().matches(name))
                .toList());
        List<Predicate<TableName>> preferences = List.of(
                table -> table.text().equals(name),
                table -> table.text().equalsIgnoreCase(name),
                table -> table.aliases().contains(name),
                table -> true);
        for (Predicate<TableName> preference : preferences) {
            List<Found> best = matches.stream()
                    .filter(found -> preference.test(found.location().name()))
                    .toList();
            if (!best.isEmpty()) {
                return best;
            }
        }
        return List.of();
    }

    /** Surveys the folders a level at a time, and passes over those for which {@code survey} gives nothing. */
    private List<Found> collect(
            Function<Folder, Optional<Checked<Folder.Survey>>> survey,
            Predicate<TableName> enter,
            long askedAt,
            Parallel parallel) {
        List<Found> found = new ArrayList<>();
        List<Visit> level = List.of(new Visit(root, askedAt));
        while (!level.isEmpty()) {
            List<Optional<Checked<Folder.Survey>>> surveys = parallel.map(level, visit -> survey.apply(visit.folder()));
            List<Visit> next = new ArrayList<>();
            for (int i = 0; i < level.size(); i++) {
                Visit visit = level.get(i);
                surveys.get(i).ifPresent(seen -> {
                    long oldest = Freshness.earlier(visit.oldest(), seen.at());
                    seen.get().tables().forEach(table -> found.add(new Found(table, visit.folder(), oldest)));
                    seen.get().folders().stream()
                            .filter(child -> enter.test(child.prefix()))
                            .forEach(child -> next.add(new Visit(child, oldest)));
                });
            }
            level = next;
        }
        return found;
    }

    private static List<Found> oneForEachName(List<Found> found) {
        return found.stream()
                .collect(Collectors.groupingBy(Found::name, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(Discovery::soleOrClash)
                .toList();
    }

    private static Found soleOrClash(List<Found> rivals) {
        Found last = rivals.getLast();
        if (rivals.size() == 1) {
            return last;
        }
        for (Found rival : rivals) {
            if (rival.location() instanceof Location.Unseen) {
                return rival;
            }
        }
        String reason = "Several tables have this name, at %s. Rename or move all but one."
                .formatted(quoted(rivals.stream().map(rival -> rival.location().path())));
        Location clash =
                new Location.Refused(last.location().name(), last.location().path(), reason);
        return new Found(clash, last.folder(), last.checkedAt());
    }

    private static String quoted(Stream<String> texts) {
        return texts.sorted().collect(Collectors.joining("' and '", "'", "'"));
    }
}
