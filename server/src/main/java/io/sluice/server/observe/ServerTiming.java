package io.sluice.server.observe;

import io.netty.util.AsciiString;
import io.sluice.engine.Source;
import io.sluice.model.Effort;
import java.util.Set;
import java.util.stream.Collectors;

/** What a caller is told of where its time went. */
final class ServerTiming {
    static final AsciiString HEADER = AsciiString.cached("server-timing");

    /** Whether a request had to fetch, or to build, depends on rows that a rule may hide. These two do not. */
    private static final Set<Effort.Wait> SHOWN_TO_ALL = Set.of(Effort.Wait.CHECK, Effort.Wait.QUEUE);

    private ServerTiming() {}

    /** The engine comes first, with the whole time until the response's head. */
    static String of(Source engine, long nanos, Effort effort, boolean seesEverything) {
        StringBuilder header = new StringBuilder().append(engine);
        Text.millis(header.append(";dur="), nanos);
        if (effort.isEmpty()) {
            return header.toString();
        }
        for (Effort.Wait wait : Effort.Wait.values()) {
            long waited = effort.nanos(wait);
            if (waited > 0 && (seesEverything || SHOWN_TO_ALL.contains(wait))) {
                Text.millis(header.append(", ").append(Effort.label(wait)).append(";dur="), waited);
            }
        }
        if (seesEverything) {
            describe(header, "why", effort.detours().stream().map(Effort::label).collect(Collectors.joining(" ")));
            for (Effort.Count count : Effort.Count.values()) {
                long amount = effort.total(count);
                describe(header, Effort.label(count), amount > 0 ? Long.toString(amount) : "");
            }
        }
        return header.toString();
    }

    private static void describe(StringBuilder header, String name, String description) {
        if (!description.isEmpty()) {
            header.append(", ")
                    .append(name)
                    .append(";desc=\"")
                    .append(description)
                    .append('"');
        }
    }
}
