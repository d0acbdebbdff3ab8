#include "report/contention.h"

int tally_compare(Tally a, Tally b) {
    return a.count != b.count ? (a.count < b.count) - (a.count > b.count)
                              : (a.time < b.time) - (a.time > b.time);
}

static int by_text(const void *left, const void *right) {
    const Contention *a = left;
    const Contention *b = right;
    const char *const pairs[][2] = {{a->site, b->site},
                                    {a->stack, b->stack},
                                    {a->thread, b->thread},
                                    {a->bin, b->bin},
                                    {a->holder_site, b->holder_site}};
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(pairs) && !order; i++) {
        order = strcmp(pairs[i][0], pairs[i][1]);
    }
    return order;
}

static int by_delay(const void *left, const void *right) {
    int order = tally_compare(((const Contention *)left)->delay, ((const Contention *)right)->delay);
    return order ? order : by_text(left, right);
}

static void offer(Contentions *sums, const Contention *whole, unsigned mask, const Contention *within) {
    if (!within || (strcmp(whole->site, within->site) == 0 && strcmp(whole->stack, within->stack) == 0)) {
        VEC_PUSH(sums, (Contention){mask & BY_SITE ? whole->site : "", mask & BY_STACK ? whole->stack : "",
                                    mask & (BY_WAITER | BY_HOLDER) ? whole->thread : "",
                                    mask & BY_HOLDER_SITE ? whole->holder_site : "",
                                    mask & BY_BIN ? whole->bin : "", whole->delay});
    }
}

Contentions contentions_sum(const Lock *lock, unsigned mask, const Contention *within) {
    Contentions sums = {0};
    const Contentions *all = mask & BY_WAITER ? &lock->by_waiter : &lock->by_holder;
    Tally rest = lock->totals.contention;
    VEC_EACH(const Contention, each, all) {
        offer(&sums, each, mask, within);
        rest = (Tally){time_less(rest.count, each->delay.count), time_less(rest.time, each->delay.time)};
    }
    if (rest.count) {
        offer(&sums, &(Contention){"(other)", "", "(other)", "", "", rest}, mask, within);
    }
    VEC_SORT(&sums, by_text);
    size_t kept = 0;
    VEC_EACH(const Contention, each, &sums) {
        if (kept && by_text(&sums.items[kept - 1], each) == 0) {
            tally_add(&sums.items[kept - 1].delay, each->delay);
        } else {
            sums.items[kept++] = *each;
        }
    }
    sums.count = kept;
    VEC_SORT(&sums, by_delay);
    return sums;
}
