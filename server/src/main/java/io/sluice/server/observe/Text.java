package io.sluice.server.observe;

/** Text as it goes into a log or a header. */
final class Text {
    private Text() {}

    /** At most about so long, and with nothing that could start another line or steer a terminal. */
    static String tame(String text, int length) {
        String cut = text.length() > length ? text.substring(0, length) + "…" : text;
        for (int i = 0; i < cut.length(); i++) {
            if (isControl(cut.charAt(i))) {
                return cut.chars()
                        .map(next -> isControl((char) next) ? ' ' : next)
                        .collect(StringBuilder::new, (tamed, next) -> tamed.append((char) next), StringBuilder::append)
                        .toString();
            }
        }
        return cut;
    }

    /** In milliseconds, to the microsecond. */
    static String millis(long nanos) {
        long micros = Math.max(0, nanos) / 1000;
        long fraction = micros % 1000;
        return micros / 1000 + (fraction < 10 ? ".00" : fraction < 100 ? ".0" : ".") + fraction;
    }

    private static boolean isControl(char next) {
        return Character.isISOControl(next) || next == '\u2028' || next == '\u2029';
    }
}
