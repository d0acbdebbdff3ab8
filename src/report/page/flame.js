// The merged call tree as a flame graph, by any of the clocks that the trace has.
/* global Chart, addFrame, count, duration, element, percent */
/* exported flameSection */
'use strict';

const CLOCKS = {
    total: 'Wall time',
    cpu: 'CPU time',
    waiting: 'Waiting',
    charged: 'Charged time'
};

// The frames depth first, so each comes after its parent.
function flameFrames(data, clock) {
    const frames = [addFrame(null, {name: 'All threads', start: 0, total: data.total_ns})];
    const path = [frames[0]];
    for (const node of data.nodes) {
        const [depth, method, calls, errors, total, self, cpu, waiting, charged, ...evidence] = node;
        const [timeMark, countMark, cpuSampled, state] = evidence;
        const members = {
            name: data.methods[method],
            calls,
            errors,
            total,
            self,
            cpu,
            waiting,
            charged,
            timeMark,
            countMark,
            state,
            cpuMark: cpuSampled ? '~' : '',
            sampled: timeMark === '~',
            failed: errors > 0
        };
        path[depth] = addFrame(path[depth - 1], members);
        frames.push(path[depth]);
    }
    // A caller may lack a clock that its callees have: an unfinished call has no CPU time. And where a clock
    // was measured, what samples tell of it further down has to fit in.
    const sum = (frame, key) => frame.children.reduce((total, child) => total + child[key], 0);
    for (const frame of frames.slice().reverse()) {
        const isMeasured = typeof frame[clock] === 'number' && (clock === 'total' || !frame.cpuMark);
        frame.measured = Math.max(isMeasured ? frame[clock] : 0, sum(frame, 'measured'));
        frame.size = isMeasured ? frame.measured : Math.max(frame[clock] || 0, sum(frame, 'size'));
    }
    for (const frame of frames) {
        const measured = sum(frame, 'measured');
        const scale = Math.min(1, (frame.size - measured) / (sum(frame, 'size') - measured || 1));
        frame.children.forEach(child => child.size = child.measured + (child.size - child.measured) * scale);
        let start = frame.start;
        frame.children = frame.children.filter(child => child.size > 0).sort((a, b) => b.size - a.size);
        frame.children.forEach((child, place) => {
            Object.assign(child, {start, place});
            start += child.size;
        });
    }
    return frames;
}

function flameSection(data) {
    if (data.nodes.length === 0) {
        return null;
    }
    const clocks =
        ['total', ...data.has_cpu ? ['cpu', 'waiting'] : [], ...data.has_charged ? ['charged'] : []];
    const choice = element('select', {'aria-label': 'Clock'},
                           ...clocks.map(value => element('option', {value}, CLOCKS[value])));
    let root = null;

    function describe(frame) {
        if (frame === root) {
            return [`${CLOCKS[choice.value]} ${root.size ? duration(root.size) : 'not recorded'}`];
        }
        const known = (label, time, mark) =>
            `${label} ${time === null ? 'not recorded' : mark + duration(time)}`;
        return [
            percent(frame.size, root.size), known('total', frame.total, frame.timeMark),
            known('self', frame.self,
                  frame.timeMark || (frame.children.some(child => child.sampled) ? '~' : '')),
            data.has_cpu && known('CPU', frame.cpu, frame.cpuMark),
            data.has_cpu && known('waiting', frame.waiting, frame.cpuMark),
            data.has_charged && known('charged', frame.charged, frame.cpuMark),
            frame.calls !== null && frame.countMark + count(frame.calls, 'call'),
            frame.errors > 0 && frame.countMark + count(frame.errors, 'error'),
            frame.sampled && frame.state && `mostly ${frame.state}`
        ].filter(Boolean);
    }

    function summarize(matches) {
        const time = matches.reduce((sum, frame) => sum + (frame.inMatch ? 0 : frame.size), 0);
        return `${count(matches.length, 'path')}, ${percent(time, root.size)} of the time`;
    }

    const chart = new Chart(data.id, data.title, {describe, summarize});
    choice.hidden = clocks.length === 1;
    choice.onchange = () => {
        root = flameFrames(data, choice.value)[0];
        chart.show([root], {start: 0, size: root.size}, root.size);
    };
    return {
        controls: [...chart.controls, choice],
        body: chart.body,
        start: choice.onchange,
        search: query => chart.search(query),
        goToMatch: () => chart.nextMatch(),
    };
}
