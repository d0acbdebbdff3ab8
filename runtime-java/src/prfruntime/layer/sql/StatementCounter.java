package prfruntime.layer.sql;

import java.util.HashMap;
import java.util.concurrent.ConcurrentHashMap;
import prfruntime.call.Frame;
import prfruntime.contract.Trait;
import prfruntime.file.Catalog;
import prfruntime.file.Key;
import prfruntime.layer.LayerCall;
import prfruntime.layer.RequestPart;
import prfruntime.layer.TextBudget;
import prfruntime.util.Headroom;

/** Counts each execution for its request and for the place that issued it, so that N+1 needs no events. */
final class StatementCounter {
    private final TextBudget budget;
    /** It has only the texts that the budget admits. */
    private final ConcurrentHashMap<String, StatementUse> byText = new ConcurrentHashMap<>();

    StatementCounter(TextBudget budget) {
        this.budget = budget;
    }

    void count(Catalog catalog, LayerCall call, String text) {
        // A statement outside requests gets its record too, which tells the reader that none ran it.
        StatementUse inRun = useOf(catalog, text, call.frame.keyId());
        if (call.request == null) {
            return;
        }
        // A statement that a mapper such as JPA runs is issued by whoever called the mapper.
        LayerCall issuer = call;
        boolean isInMapper = true;
        Frame above = call.frame.callerInRequest();
        for (LayerCall outer = call.outer; outer != null && above != null; outer = outer.outer) {
            if (outer.frame == above) {
                isInMapper &= outer.point.has(Trait.GENERATES_SQL);
                issuer = isInMapper ? outer : issuer;
                above = above.callerInRequest();
            } else if (outer.frame != null) {
                break;
            }
        }
        RequestPart root = call.request.root;
        synchronized (root) {
            useIn(root, inRun)
                .add(issuer.point.site, issuer.frame.keyId(), above == null ? Key.NONE : above.keyId(),
                     root.endpoint);
        }
    }

    private StatementUse useOf(Catalog catalog, String text, int key) {
        StatementUse known = byText.get(text);
        if (known != null) {
            return known;
        }
        String admitted = budget.admit(text);
        known = byText.get(admitted);
        return known != null ? known : addUse(catalog, admitted, key);
    }

    private synchronized StatementUse addUse(Catalog catalog, String text, int key) {
        if (!byText.containsKey(text)) {
            Headroom.require();
            byText.put(text, new StatementUse(catalog, key));
        }
        return byText.get(text);
    }

    @SuppressWarnings("unchecked")
    private static RequestUse useIn(RequestPart root, StatementUse inRun) {
        if (root.statements == null) {
            root.statements = new HashMap<StatementUse, RequestUse>();
        }
        HashMap<StatementUse, RequestUse> uses = (HashMap<StatementUse, RequestUse>)root.statements;
        RequestUse use = uses.get(inRun);
        if (use == null) {
            use = new RequestUse(inRun);
            uses.put(inRun, use);
        }
        return use;
    }
}
