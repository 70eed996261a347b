package io.sluice.model.query;

import java.util.List;

/**
 * A rule's use of something that the caller's token says.
 *
 * @param path the claim's name, then the members inside it
 * @param isList whether it stands after {@code in}, and so for any number of values
 */
public record Claim(List<String> path, boolean isList) {
    @Override
    public String toString() {
        return String.join(".", path);
    }
}
