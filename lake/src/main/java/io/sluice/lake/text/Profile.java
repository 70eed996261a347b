package io.sluice.lake.text;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What has been seen at one place in the rows: in a column, a member of an object, or the elements of an array. */
final class Profile {
    private enum Kind {
        NOTHING,
        TEXT,
        BOOLEAN,
        NUMBER,
        ARRAY,
        OBJECT,
        MIXED
    }

    private static final String ELEMENT = "element";

    private final Candidates scalars = new Candidates();
    /** An object's members, or an array's one {@link #ELEMENT}. */
    private final Map<String, Profile> children = new LinkedHashMap<>();

    private Kind kind = Kind.NOTHING;

    /**
     * Takes in a value.
     *
     * @param room how many more fields the table may have
     * @return how many it may have now
     */
    int add(@Nullable Node node, int room) {
        FileProfile.checkRoom(room);
        if (node == null || kind == Kind.MIXED) {
            return room;
        }
        int left = room;
        Kind seen = kindOf(node);
        if (kind != Kind.NOTHING && kind != seen) {
            return left + becomeMixed();
        }
        kind = seen;
        if (node instanceof Node.Scalar scalar) {
            scalars.add(scalar);
        } else if (node instanceof Node.Items items) {
            left = addChild(children, ELEMENT, null, left);
            for (Node item : items.values()) {
                left = addChild(children, ELEMENT, item, left);
            }
        } else if (node instanceof Node.Members members) {
            for (int i = 0; i < members.names().size(); i++) {
                left = addChild(
                        children, members.names().get(i), members.values().get(i), left);
                if (children.size() > Limits.STRUCT_MEMBERS) {
                    return left + becomeMixed();
                }
            }
        }
        return left;
    }

    /** Like {@link #add}, for the profile of that name, which is made if it is new. */
    static int addChild(Map<String, Profile> profiles, String name, @Nullable Node node, int room) {
        Profile known = profiles.get(name);
        if (known != null) {
            return known.add(node, room);
        }
        Profile added = new Profile();
        profiles.put(name, added);
        return added.add(node, room - 1);
    }

    /** Takes in what {@code other} has seen, sharing nothing with it. */
    void merge(Profile other) {
        if (other.kind == Kind.NOTHING) {
            return;
        }
        if (kind != Kind.NOTHING && kind != other.kind) {
            becomeMixed();
            return;
        }
        kind = other.kind;
        scalars.merge(other.scalars);
        other.children.forEach((name, profile) ->
                children.computeIfAbsent(name, _ -> new Profile()).merge(profile));
        if (children.size() > Limits.STRUCT_MEMBERS) {
            becomeMixed();
        }
    }

    Conversion conversion() {
        return switch (kind) {
            case NOTHING, TEXT -> scalars.conversion().orElse(Conversion.Verbatim.STRING);
            case BOOLEAN, NUMBER -> scalars.conversion().orElse(Conversion.Verbatim.VARIANT);
            case ARRAY ->
                new Conversion.ToList(requireNonNull(children.get(ELEMENT)).conversion());
            case OBJECT -> children.isEmpty() ? Conversion.Verbatim.VARIANT : Conversion.ToStruct.of(children);
            case MIXED -> Conversion.Verbatim.VARIANT;
        };
    }

    boolean isAmbiguous() {
        return kind == Kind.TEXT && scalars.isAmbiguous();
    }

    /** This place and all below it. */
    int fields() {
        return 1 + children.values().stream().mapToInt(Profile::fields).sum();
    }

    private static Kind kindOf(Node node) {
        if (node instanceof Node.Scalar scalar) {
            return switch (scalar.syntax()) {
                case CELL, SEMICOLON_CELL, JSON_STRING -> Kind.TEXT;
                case JSON_BOOLEAN -> Kind.BOOLEAN;
                case JSON_NUMBER -> Kind.NUMBER;
            };
        }
        return node instanceof Node.Items ? Kind.ARRAY : Kind.OBJECT;
    }

    /** Forgets what is below this place, and tells how many fields that was. */
    private int becomeMixed() {
        int forgotten = fields() - 1;
        kind = Kind.MIXED;
        children.clear();
        return forgotten;
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(kind.name());
        scalars.write(out);
        writeAll(children, out);
    }

    static void writeAll(Map<String, Profile> profiles, DataOutput out) throws IOException {
        out.writeInt(profiles.size());
        for (Map.Entry<String, Profile> named : profiles.entrySet()) {
            out.writeUTF(named.getKey());
            named.getValue().write(out);
        }
    }

    static Map<String, Profile> readAll(DataInput in) throws IOException {
        Map<String, Profile> profiles = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            Profile profile = new Profile();
            profiles.put(in.readUTF(), profile);
            profile.kind = Kind.valueOf(in.readUTF());
            profile.scalars.read(in);
            profile.children.putAll(readAll(in));
        }
        return profiles;
    }
}
