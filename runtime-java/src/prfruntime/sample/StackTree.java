package prfruntime.sample;

import static prfruntime.file.Mapping.increase;

import java.util.HashMap;
import prfruntime.call.Recorder;
import prfruntime.call.Site;
import prfruntime.contract.SampleState;
import prfruntime.file.Key;
import prfruntime.file.Table;
import prfruntime.file.Tree;

/**
 * The tree of sampled stacks. It merges a stack trace with the thread's timed calls, since a layer's point is
 * no frame, and since a method may have been muted while a call of it was open.
 */
final class StackTree {
    // The words of a record.
    private static final int SAMPLES = 3, FIRST_STATE = 4, LENGTH = 9;
    /** Once the tree is half full, a sample adds only so many nodes. So only the common stacks grow whole. */
    private static final int NEW_NODES_WHEN_TIGHT = 3;
    /** The frames that tell what a waiting thread waits for are among so many at the top. */
    private static final int TELLING_FRAMES = 8;

    private final Recorder recorder;
    private final Tree tree;
    /** By class and method. The JVM interns those, so this spares each frame a new string and its hash. */
    private final HashMap<String, HashMap<String, Method>> methods = new HashMap<>();

    // These describe the sample in hand. Its innermost frame is the first.
    private StackTraceElement[] stack;
    private Method[] frames;
    /** The outermost frame that is not in the tree yet. */
    private int next;
    private Tree.Node node;
    private int newNodes;
    private boolean isCut, isOutermostTimed;

    private static final class Method {
        final String name;
        /** Our own classes and those that the JVM generates are left out. */
        final boolean isOurs, isShown, isProbe;
        /** It is 0 until the method is in the tree. */
        int key;

        Method(String name) {
            this.name = name;
            isOurs = name.contains("prfruntime");
            isShown = !isOurs && name.indexOf('/') < 0;
            isProbe = name.startsWith("prfruntime.call.");
        }
    }

    StackTree(Recorder recorder) {
        this.recorder = recorder;
        tree = new Tree(recorder.file, recorder.catalog, Table.STACK_FRAME, LENGTH);
    }

    /**
     * Gives the ID of a stack's innermost frame, or 0 if it is inside no traced call, or inside a probe. The
     * calls were open just before the stack was taken, and the first {@code stillOpen} of them after it.
     */
    int find(StackTraceElement[] trace, Site[] open, int stillOpen, boolean hasLane) {
        stack = trace;
        frames = new Method[trace.length];
        for (int i = 0; i < trace.length; i++) {
            frames[i] = methodOf(trace[i]);
            if (frames[i].isProbe) {
                return 0;
            }
        }
        next = trace.length - 1;
        node = tree.node(0);
        newNodes = tree.size() < tree.capacity / 2 ? Integer.MAX_VALUE : NEW_NODES_WHEN_TIGHT;
        isCut = node == null;
        for (int i = 0; i < open.length && addCall(open, i, i < stillOpen); i++) {
            // Each call takes the frames down to its own.
        }
        addFramesDownTo(0, true);
        stack = null;
        // A thread that has entered a timed call since it was found will have its turn as one that is in it.
        if (!hasLane && isOutermostTimed) {
            return 0;
        }
        return node == null || node.index == 0 || trace.length == 0 ? 0 : node.word;
    }

    static void count(int frame, int state, long nanos, long readyNanos) {
        increase(frame + FIRST_STATE + state, nanos);
        increase(frame + FIRST_STATE + SampleState.READY, readyNanos);
        increase(frame + SAMPLES, 1);
    }

    /** Gives false if the call had ended when the stack was taken. */
    private boolean addCall(Site[] open, int index, boolean isStillOpen) {
        Site site = open[index];
        // A point may stand in the method that was added last.
        int at = site.description.isPoint && index > 0 ? Math.min(next + 1, frames.length - 1) : next;
        while (at >= 0 && !holds(site, at)) {
            at--;
        }
        if (at < 0 && !isStillOpen) {
            return false;
        }
        if (at < 0 && site.description.isPoint) { // A task's point is in the frame of our wrapper.
            for (at = next; at >= 0 && !frames[at].isOurs;) {
                at--;
            }
        }
        if (at >= 0) {
            // A point in a method's body begins before the rule's call of that method.
            boolean isCallersFrame = site.description.isPoint &&
                                     !(index + 1 < open.length && !open[index + 1].description.isPoint &&
                                       at <= next && holds(open[index + 1], at));
            addFramesDownTo(isCallersFrame ? at : at + 1, !isStillOpen);
            next = Math.min(next, site.description.isPoint ? at : at - 1);
        }
        add(site.key().id, true);
        return true;
    }

    private boolean holds(Site site, int at) {
        int line = stack[at].getLineNumber();
        return frames[at].name.equals(site.description.frameName) &&
            (line <= 0 || site.description.hasLine(line));
    }

    /**
     * What lies outside the outermost traced method is left out. A frame can be a timed call only if that may
     * have begun after the open calls were read: any other was muted then, or under its level.
     */
    private void addFramesDownTo(int last, boolean mayBeNew) {
        for (; next >= last && !isCut; next--) {
            Site site = recorder.sites.at(frames[next].name, stack[next].getLineNumber());
            if (site != null) {
                boolean isTimed = mayBeNew && site.isTimed();
                isOutermostTimed = node.index == 0 ? isTimed : isOutermostTimed;
                add(site.key().id, isTimed);
            } else if (node.index != 0 && frames[next].isShown) {
                add(keyOf(frames[next]), false);
            }
        }
    }

    private Method methodOf(StackTraceElement frame) {
        HashMap<String, Method> ofClass = methods.get(frame.getClassName());
        if (ofClass == null) {
            if (methods.size() > tree.capacity) { // A program may generate classes without end.
                methods.clear();
            }
            ofClass = new HashMap<>(4);
            methods.put(frame.getClassName(), ofClass);
        }
        Method method = ofClass.get(frame.getMethodName());
        if (method == null) {
            method = new Method(frame.getClassName().concat(".").concat(frame.getMethodName()));
            ofClass.put(frame.getMethodName(), method);
        }
        return method;
    }

    private int keyOf(Method method) {
        if (method.key == 0 && newNodes > 0 && tree.size() < tree.capacity) {
            method.key = recorder.catalog.addKey(Key.FRAME, method.name, Key.NONE, Key.NONE);
        }
        return method.key == Key.NONE ? Key.OTHER_METHOD : method.key;
    }

    private void add(int key, boolean isTimed) {
        if (isCut) {
            return;
        }
        int label = isTimed ? key | Tree.FLAG : key;
        Tree.Node child = tree.find(node, label);
        if (child == null) {
            isCut = newNodes-- <= 0;
            child = tree.add(node, isCut ? Key.OTHER_METHOD : label);
        }
        isCut |= child == null;
        node = child != null ? child : node;
    }

    /** The JVM calls a thread in I/O runnable, and one that parks for a socket waiting. */
    static int stateOf(StackTraceElement[] stack) {
        String type = stack[0].getClassName();
        String method = stack[0].getMethodName();
        if (startsWithAny(type, "java.lang.", "jdk.internal.", "sun.misc.") &&
            (startsWithAny(method, "park", "wait", "sleep") || type.endsWith(".Continuation"))) {
            for (int i = 0; i < stack.length && i < TELLING_FRAMES; i++) {
                if (stack[i].getClassName().startsWith("sun.nio.ch.")) {
                    return SampleState.IO;
                }
            }
            return SampleState.WAITING;
        }
        boolean isIo = stack[0].isNativeMethod() && !type.startsWith("java.io.Object") &&
                       startsWithAny(type, "java.io.", "java.net.", "sun.nio.", "io.netty.channel.");
        return isIo ? SampleState.IO : SampleState.RUNNING;
    }

    private static boolean startsWithAny(String text, String... prefixes) {
        for (String prefix : prefixes) {
            if (text.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
