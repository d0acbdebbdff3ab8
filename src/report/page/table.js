// Any table that report/table.c writes: sortable, and filtered by the search.
/* global count, duration, element, histogramChart, histogramSpan, methodName, sparkline */
/* exported tableSection */
'use strict';

const FIRST_ROWS = 15;
const WRAP_FROM_LETTERS = 36;

const NUMBER_STYLES = {
    time: duration,
    count,
    ratio: value => value.toFixed(1),
    percent: value => `${value.toFixed(1)}%`
};

function histogramCell(histogram, span) {
    const button =
        element('button', {type: 'button', 'aria-label': 'Latency histogram', 'aria-expanded': false},
                sparkline(histogram, span));
    let opened = null;
    button.onclick = () => {
        const line = button.closest('tr');
        if (opened) {
            opened.remove();
            opened = null;
        } else {
            const cell =
                element('td', {class: 'histogram', colspan: line.cells.length}, histogramChart(histogram));
            line.after(opened = element('tr', {}, cell));
        }
        button.setAttribute('aria-expanded', opened !== null);
    };
    return element('td', {class: 'histogram'}, histogram.length > 1 ? button : '');
}

function tableCell(column, row) {
    const value = row[column.key];
    if (value === undefined || value === null) {
        return element('td', {class: column.kind}, value === null ? '\u2013' : '');
    }
    if (column.kind === 'histogram') {
        return histogramCell(value, column.span);
    }
    if (typeof value === 'number') {
        const isIn = keys => (keys || []).includes(column.key);
        const sampled = isIn(row.sampled) || (row.estimated && column.kind === 'time');
        const mark = isIn(row.lower_bounds) ? '\u2265' : sampled ? '~' : '';
        return element('td', {}, mark + (NUMBER_STYLES[column.kind] || count)(value));
    }
    const isMethod = /^[^\s(]+\.[^\s(]+\([^\s(]*\)( |$)/.test(value);
    const cell = element('td', {class: column.kind}, isMethod ? methodName(value) : value);
    cell.classList.toggle('long', value.length > WRAP_FROM_LETTERS);
    if (column.kind === 'tree') {
        cell.style.paddingLeft = `${7 + 14 * (row.depth || 0)}px`;
        cell.append(element('span', {}, row.suffix || ''));
    }
    return cell;
}

// What is unknown comes last in either direction.
function byColumn(key, direction) {
    const unknown = row => row[key] === null || row[key] === undefined;
    return (a, b) => unknown(a) - unknown(b) || direction * ((a[key] > b[key]) - (a[key] < b[key]));
}

function tableSection(data) {
    if (data.rows.length === 0) {
        return null;
    }
    const columns = data.columns.filter(column => !column.optional || data.rows.some(row => row[column.key]));
    // The rows of a tree mean nothing in another order, or without their neighbours.
    const isTree = columns.some(column => column.kind === 'tree');
    const body = element('tbody');
    const more = element('button', {type: 'button', class: 'more'});
    const found = element('span', {class: 'found', role: 'status'});
    let rows = data.rows;
    let query = '';
    let shown = FIRST_ROWS;

    function draw() {
        const holdsQuery = row =>
            columns.some(({key}) => typeof row[key] === 'string' && row[key].toLowerCase().includes(query));
        const chosen = query && !isTree ? rows.filter(holdsQuery) : rows;
        body.replaceChildren();
        for (const row of chosen.slice(0, shown)) {
            if (row.heading) {
                body.append(
                    element('tr', {},
                            element('th', {class: 'text', colspan: columns.length},
                                    ...[].concat(row.heading).map(line => element('div', {}, line)))));
            }
            body.append(element('tr', {}, ...columns.map(column => tableCell(column, row))));
        }
        found.textContent = chosen === rows ? '' : `${count(chosen.length)} of ${count(rows.length, 'row')}`;
        more.hidden = chosen.length <= shown;
        more.textContent = `Show more (${count(chosen.length - shown)} left)`;
    }

    function heading(column) {
        if (column.kind === 'histogram') {
            column.span = histogramSpan(data.rows.map(row => row[column.key]));
        }
        if (isTree || column.kind === 'histogram') {
            return element('th', {class: column.kind, scope: 'col'}, column.title);
        }
        const button = element('button', {type: 'button'}, column.title);
        const cell = element('th', {class: column.kind, scope: 'col'}, button);
        button.onclick = () => {
            const order = cell.getAttribute('aria-sort');
            const ascending = order ? order === 'descending' : column.kind === 'text';
            Array.from(cell.parentNode.cells).forEach(other => other.removeAttribute('aria-sort'));
            cell.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
            rows = data.rows.slice().sort(byColumn(column.key, ascending ? 1 : -1));
            draw();
        };
        return cell;
    }

    more.onclick = () => {
        shown *= 4;
        draw();
    };
    const head = element('thead', {}, element('tr', {}, ...columns.map(heading)));
    return {
        controls: [found],
        body: [
            element('div', {class: 'scroller'}, element('table', {'aria-label': data.title}, head, body)),
            more
        ],
        start: draw,
        search(text) {
            query = text;
            shown = FIRST_ROWS;
            draw();
        },
    };
}
