// The longest calls, nested as they were, in a band for each thread.
/* global Chart, addFrame, count, duration, element */
/* exported timelineSection */
'use strict';

const TICK_PIXELS = 110;

function timelineRoots(data) {
    const severalRuns = data.threads.some(thread => thread.pid !== data.threads[0].pid);
    const roots = data.threads.map(
        thread => addFrame(null, {
            name: `${thread.name} (thread ${thread.id}${severalRuns ? `, pid ${thread.pid}` : ''})`,
            start: 0,
            size: data.end_ns,
            calls: 0,
        }));
    const calls = data.calls.map(([thread, level, method, start, size, ending]) => ({
                                     root: roots[thread],
                                     level,
                                     name: data.methods[method],
                                     start,
                                     size,
                                     ending,
                                     failed: ending !== null
                                 }));
    calls.sort((a, b) => a.start - b.start || a.level - b.level);
    for (const call of calls) {
        let parent = call.root.latest || call.root;
        while (parent.parent &&
               (parent.level >= call.level || parent.start + parent.size < call.start + call.size)) {
            parent = parent.parent;
        }
        call.root.latest = addFrame(parent, call);
        call.root.calls++;
    }
    return roots;
}

// A time since the start, exact to `step`.
function moment(time, step) {
    const [unit, size] = time >= 1e9 || step >= 1e8 ? ['s', 1e9] : ['ms', 1e6];
    return `${(time / size).toFixed(Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9)))} ${unit}`;
}

function ticks(range, width) {
    const least = Math.max(1, range.size * TICK_PIXELS / Math.max(width, TICK_PIXELS));
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= least);
    const marks = [];
    for (let time = Math.ceil(range.start / step) * step; time < range.start + range.size; time += step) {
        const mark = element('span', {}, moment(time, step));
        mark.style.left = `${(time - range.start) / range.size * width}px`;
        marks.push(mark);
    }
    return marks;
}

function timelineSection(data) {
    if (data.calls.length === 0) {
        return null;
    }
    const axis = element('div', {class: 'axis', 'aria-hidden': true});
    const chart = new Chart(data.id, data.title, {
        keepsNarrow: true,
        describe: frame => frame.parent ?
            [duration(frame.size), `from ${moment(frame.start, 1000)}`, `on ${frame.root.name}`, frame.ending]
                .filter(Boolean) :
            [`${count(frame.calls, 'call')} among the slowest`],
        summarize: matches => count(matches.length, 'call'),
        onRange: (range, width) => axis.replaceChildren(...ticks(range, width)),
    });
    const home = data.to_ns > data.from_ns ? {start: data.from_ns, size: data.to_ns - data.from_ns} :
                                             {start: 0, size: data.end_ns};
    return {
        controls: chart.controls,
        body: [axis, ...chart.body],
        start: () => chart.show(timelineRoots(data), home, data.end_ns),
        search: query => chart.search(query),
    };
}
