package prfruntime.layer.naming;

import prfruntime.layer.Handler;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Layers;
import prfruntime.layer.Paths;

/** Names a JNDI call by the name that it asks for, masked as a path. */
final class JndiHandler extends Handler {
    private static final String STANDARD_NAMES = " java: java:comp java:module java:app java:global env"
                                                 + " jdbc jms mail ejb UserTransaction"
                                                 + " ldap ldaps rmi iiop dns ";

    static {
        register("naming.look-up", new JndiHandler(Paths.OF_APPLICATION));
    }

    private final Paths.Vocabulary words;

    JndiHandler(Paths.Vocabulary words) {
        this.words = words;
    }

    @Override
    protected String begin(Layers layers, LayerCall call, Object name, Object second) {
        return name instanceof String ? mask((String)name, call.receiver) : null;
    }

    /** A name that is a URL keeps only its scheme. {@code context} is where the name is looked up. */
    String mask(String name, Object context) {
        int authority = name.indexOf("://");
        if (authority >= 0) {
            return maskSegment(name.substring(0, authority), context).concat("://...");
        }
        String[] segments = name.split("/", -1);
        for (int i = 0; i < segments.length; i++) {
            segments[i] = maskSegment(segments[i], context);
        }
        return Paths.shorten(String.join("/", segments));
    }

    private String maskSegment(String segment, Object context) {
        boolean isKnown =
            segment.isEmpty() || Paths.isAmong(STANDARD_NAMES, segment) || words.spells(segment, context);
        return isKnown ? segment : Paths.MASK;
    }
}
