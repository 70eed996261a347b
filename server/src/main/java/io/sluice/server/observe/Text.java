package io.sluice.server.observe;

import java.util.regex.Pattern;

/** Text as it goes into a log or a header. */
final class Text {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Text() {}

    /** At most about so long, and with nothing that could start another line or steer a terminal. */
    static String tame(String text, int length) {
        return CONTROL.matcher(text.length() > length ? text.substring(0, length) + "…" : text)
                .replaceAll(" ");
    }

    /** Whether it surely needs neither taming nor, in JSON, an escape. */
    static boolean isPlain(String text, int length) {
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next > '~' || next == '"' || next == '\\') {
                return false;
            }
        }
        return text.length() <= length;
    }

    /** Appends a time in milliseconds, to the microsecond. */
    static void millis(StringBuilder out, long nanos) {
        long micros = Math.max(0, nanos) / 1000;
        thousandths(out.append(micros / 1000).append('.'), micros);
    }

    /** Appends a number's last three digits. */
    static void thousandths(StringBuilder out, long number) {
        int last = (int) (number % 1000);
        out.append((char) ('0' + last / 100))
                .append((char) ('0' + last / 10 % 10))
                .append((char) ('0' + last % 10));
    }
}
