package prfruntime.util;

import java.util.ArrayList;
import java.util.List;

/**
 * Texts that every copy of the runtime in a JVM can read, whatever its class loader. Each is the name of an
 * empty thread group, because a program may put the system properties back to an earlier state.
 */
public final class Notices {
    private static final String PREFIX = "prf-";

    private Notices() {}

    /** The texts that are posted on a topic, oldest first. */
    public static List<String> read(String topic) {
        String head = nameOf(topic, "");
        List<String> texts = new ArrayList<>();
        for (ThreadGroup group : groupsUnder(root())) {
            if (group != null && group.getName().startsWith(head)) {
                texts.add(group.getName().substring(head.length()));
            }
        }
        return texts;
    }

    /** Posts a text unless it is there. From Java 19 on, it stays only while the result is held. */
    public static Object post(String topic, String text) {
        String name = nameOf(topic, text);
        for (ThreadGroup group : groupsUnder(root())) {
            if (group != null && group.getName().equals(name)) {
                return group;
            }
        }
        return new ThreadGroup(root(), name);
    }

    private static String nameOf(String topic, String text) {
        return PREFIX + topic + " " + text;
    }

    /** The group that holds all threads. */
    public static ThreadGroup root() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    /** The array ends in nulls. */
    private static ThreadGroup[] groupsUnder(ThreadGroup parent) {
        for (int room = 16;; room *= 2) {
            ThreadGroup[] groups = new ThreadGroup[room];
            if (parent.enumerate(groups, false) < room) {
                return groups;
            }
        }
    }
}
