// Latency histograms. One is [first bucket, count, count, ...], with eight buckets to each power of two.
/* global count, duration, graphic */
/* exported histogramSpan, sparkline, histogramChart */
'use strict';

function bucketFloor(bucket) {
    return bucket < 8 ? bucket : (8 + bucket % 8) * 2 ** (Math.floor(bucket / 8) - 1);
}

// The buckets that cover all the histograms, so that rows can be compared.
function histogramSpan(histograms) {
    const filled = histograms.filter(histogram => histogram.length > 1);
    return {
        first: filled.reduce((least, histogram) => Math.min(least, histogram[0]), Infinity),
        end: filled.reduce((most, histogram) => Math.max(most, histogram[0] + histogram.length - 1), 0),
    };
}

// A bar for a single call must be seen beside one for millions.
function barHeight(calls, most, height) {
    return calls ? Math.max(2, height * calls / most) : 0;
}

function sparkline([first, ...counts], span) {
    const [bars, barWidth, height] = [32, 3, 18];
    const sums = new Array(bars).fill(0);
    counts.forEach((calls, i) => {
        sums[Math.floor((first + i - span.first) * bars / (span.end - span.first))] += calls;
    });
    const most = Math.max(...sums);
    const outline =
        sums.map((calls, i) => `M${i * barWidth} ${height}v${- barHeight(calls, most, height)}h2V${height}z`);
    return graphic('svg', {width: bars * barWidth, height, 'aria-hidden': true},
                   graphic('path', {d: outline.join('')}));
}

function histogramChart([first, ...counts]) {
    const [width, height, labelWidth] = [720, 90, 72];
    const barWidth = Math.min(labelWidth, width / counts.length);
    const most = Math.max(...counts);
    const label = `Calls by duration, from ${duration(bucketFloor(first))} to ${
        duration(bucketFloor(first + counts.length))}`;
    const chart =
        graphic('svg', {width: width + labelWidth, height: height + 20, role: 'img', 'aria-label': label});
    counts.forEach((calls, i) => {
        const size = barHeight(calls, most, height);
        const range = `${duration(bucketFloor(first + i))} to ${duration(bucketFloor(first + i + 1))}`;
        chart.append(graphic(
            'rect', {class: 'bar', x: i * barWidth, y: height - size, width: barWidth * 0.85, height: size},
            graphic('title', {}, `${count(calls, 'call')} from ${range}`)));
    });
    for (let i = 0; i <= counts.length; i += Math.ceil(labelWidth / barWidth)) {
        const x = i * barWidth + 0.5;
        chart.append(graphic('line', {x1: x, x2: x, y1: height, y2: height + 16}),
                     graphic('text', {x: x + 3, y: height + 15}, duration(bucketFloor(first + i))));
    }
    return chart;
}
