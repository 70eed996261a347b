package io.sluice.engine.select;

import io.sluice.duckdb.DuckDbException;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says why users' SQL failed, in DuckDB's words where those hold only what the caller wrote or may see. */
final class SqlFailures {
    private static final int MAX_CHARACTERS = 600;

    private static final Pattern CALLERS_FAULT = Pattern.compile(
            "(Binder|Catalog|Conversion|Decimal|Divide by Zero|Invalid Input|Invalid [Tt]ype|Mismatch Type|"
                    + "Not implemented|Out of Range|Parameter Not Allowed|Parameter Not Resolved|Parser|Syntax) Error: ");

    /** DuckDB goes on with the statement that it ran, or with advice on its settings. */
    private static final Pattern APPENDIX =
            Pattern.compile("(?s)(\\n\\s*LINE \\d+:|\\n\\s*Candidate functions:|Use \"SET |, or SET |Stack Trace).*");

    private SqlFailures() {}

    /** For a statement that has read no table. */
    static SluiceException explain(DuckDbException failure) {
        return explain(failure, true);
    }

    /** {@code quotable} is whether DuckDB's message can hold neither a path nor a value that the caller may not see. */
    static SluiceException explain(DuckDbException failure, boolean quotable) {
        String message = failure.getMessage();
        if (message.contains("Error: " + Generators.REFUSAL)) {
            return new SluiceException(ErrorCode.LIMIT_EXCEEDED, Generators.REFUSAL, failure);
        }
        Matcher fault = CALLERS_FAULT.matcher(message);
        boolean callers = fault.find();
        int memory = message.indexOf("Out of Memory Error");
        if ((memory >= 0 && (!callers || memory < fault.start())) || (!callers && failure.filledSpillDisk())) {
            return new SluiceException(
                    ErrorCode.OVERLOADED,
                    "The SQL needs more memory than is free. Try again, narrow it, or raise limits.sql_memory.",
                    failure);
        }
        if (!callers) {
            return new SluiceException(ErrorCode.INTERNAL, "The SQL failed. The server's log has the cause.", failure);
        }
        String cause = quotable
                ? sentence(message.substring(fault.end()))
                : fault.group(1) + " Error on a value that is not shown. Check its casts and arithmetic, or use TRY.";
        boolean column = cause.startsWith("Referenced column") || cause.contains("does not have a column named");
        return new SluiceException(
                column ? ErrorCode.UNKNOWN_COLUMN : ErrorCode.INVALID_QUERY, "The SQL failed: " + cause, failure);
    }

    /** Whether a statement failed to bind by what it names, rather than by the value of a parameter. */
    static boolean isAboutNames(SluiceException failure) {
        return failure.code() == ErrorCode.TABLE_NOT_FOUND
                || (failure.getCause() instanceof DuckDbException cause
                        && (cause.getMessage().contains("Binder Error")
                                || cause.getMessage().contains("Catalog Error")));
    }

    /** DuckDB's message on one line of bounded length. */
    static String sentence(String message) {
        String text = APPENDIX.matcher(message).replaceFirst("").strip().replaceAll("\\s*\\n\\s*", " ");
        if (text.codePointCount(0, text.length()) > MAX_CHARACTERS) {
            return text.substring(0, text.offsetByCodePoints(0, MAX_CHARACTERS)) + "...";
        }
        return text.endsWith(".") || text.endsWith("?") || text.endsWith("!") ? text : text + ".";
    }
}
