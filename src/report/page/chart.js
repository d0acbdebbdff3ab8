// Nested frames over a horizontal range, with zoom, search and keys: the flame graph and the timeline.
//
// A frame is {name, start, size, depth, parent, children, failed, sampled}, with its children in the order of
// their starts. A root heads a band of rows. Only the rows in sight become elements.
/* global element, fill, methodName, methodParts */
/* exported Chart, addFrame */
'use strict';

const ROW_PIXELS = 20;
const CHART_PIXELS = 440;
const NARROWEST_PIXELS = 2;
const LABEL_FROM_PIXELS = 28;

function addFrame(parent, frame) {
    frame.parent = parent;
    frame.depth = parent ? parent.depth + 1 : 0;
    frame.children = [];
    frame.place = parent ? parent.children.push(frame) - 1 : 0;
    return frame;
}

const looks = new Map();

// A short label, and one colour for each class. Yellow is kept for matches, and red for errors.
function lookOf(name) {
    if (!looks.has(name)) {
        const [before, method, , text] = methodParts(name);
        const label = text.trim() || method;
        let hash = 0;
        for (const letter of before + method.split('.')[0]) {
            hash = (hash * 31 + letter.codePointAt(0)) % 9973;
        }
        looks.set(name, {label, hue: 85 + hash * 37 % 230});
    }
    return looks.get(name);
}

class Chart {
    // describe(frame) gives its figures, summarize(matches) what a search found, and onRange(range) follows
    // the zoom. With keepsNarrow, frames too narrow to see are drawn as marks.
    constructor(id, title, options) {
        Object.assign(this, {id, query: '', matches: [], keepsNarrow: false, onRange() {}}, options);
        this.layer = element('div', {class: 'frames'});
        this.view =
            element('div', {class: 'chart', tabindex: 0, role: 'tree', 'aria-label': title}, this.layer);
        this.details = element('div', {class: 'details', 'aria-live': 'polite'});
        this.found = element('span', {class: 'found', role: 'status'});
        const button = (label, action) =>
            Object.assign(element('button', {type: 'button'}, label), {onclick: action});
        this.controls =
            [this.found, button('Zoom out', () => this.scale(2)), button('Reset', () => this.reset())];
        this.body = [
            this.view, this.details,
            element(
                'p', {class: 'keys faint'},
                'Click or Enter zooms in \u00b7 arrows move \u00b7 + and \u2212 or Ctrl and the wheel scale ' +
                    '\u00b7 n goes to the next match \u00b7 Esc resets \u00b7 a red line marks errors')
        ];
        this.listen();
    }

    listen() {
        this.view.onkeydown = event => this.press(event);
        this.view.onscroll = () => this.paint();
        this.view.onclick = event => event.target.frame && this.zoomTo(event.target.frame);
        this.view.onmouseover = event => this.showDetails(event.target.frame || this.selected);
        this.view.onmouseleave = () => this.showDetails(this.selected);
        this.view.addEventListener('wheel', event => {
            if (event.ctrlKey) {
                event.preventDefault();
                const box = this.layer.getBoundingClientRect();
                const at = this.range.start + (event.clientX - box.left) / box.width * this.range.size;
                this.scale(Math.exp(Math.max(-0.5, Math.min(0.5, event.deltaY / 100))), at);
            }
        }, {passive: false});
        window.addEventListener('resize', () => this.width !== this.layer.clientWidth && this.draw());
    }

    // `home` is the range to open on, and `end` how far one can zoom out.
    show(roots, home, end) {
        Object.assign(this, {roots, home, end, range: home, selected: roots[0]});
        roots.forEach((root, place) => Object.assign(root, {place}));
        this.search(this.query);
        this.showDetails(this.selected);
    }

    // Visits depth first, and goes below a frame if visit(frame) is true. A stack may be too deep to recurse.
    walk(root, visit) {
        for (const pending = [root]; pending.length;) {
            const frame = pending.pop();
            if (visit(frame)) {
                for (let i = frame.children.length; i-- > 0;) {
                    pending.push(frame.children[i]);
                }
            }
        }
    }

    search(query) {
        this.query = query;
        this.matches = [];
        for (const root of this.roots) {
            this.walk(root, frame => {
                frame.match = query !== '' && frame.name.toLowerCase().includes(query) && frame.size > 0;
                frame.inMatch = frame.depth > 1 && (frame.parent.match || frame.parent.inMatch);
                if (frame.match && frame.parent) {
                    this.matches.push(frame);
                }
                return true;
            });
        }
        this.matches.sort((a, b) => b.size - a.size);
        this.found.textContent = query ? this.summarize(this.matches) : '';
        this.draw();
    }

    // Decides what is drawn in each row.
    layOut() {
        const width = this.width = this.layer.clientWidth;
        const scale = width / (this.range.size || 1);
        this.rows = [];
        this.placed = new Map();
        for (const root of this.roots) {
            const top = this.rows.length;
            this.walk(root, frame => {
                const left = Math.max(0, (frame.start - this.range.start) * scale);
                const right = Math.min(width, (frame.start + frame.size - this.range.start) * scale);
                const row = this.rows[top + frame.depth] || [];
                const wide = right - left >= NARROWEST_PIXELS || frame === root;
                const room =
                    row.length === 0 || left >= row[row.length - 1].right + NARROWEST_PIXELS || frame.match;
                const mark = right > left && room && (this.keepsNarrow || frame.match);
                if (wide || mark || (frame === this.selected && right >= left)) {
                    const place = {frame, left, right: Math.max(right, left + NARROWEST_PIXELS)};
                    row.push(place);
                    this.rows[top + frame.depth] = row;
                    this.placed.set(frame, top + frame.depth);
                }
                return this.placed.has(frame);
            });
        }
    }

    draw() {
        this.layOut();
        this.layer.style.height = `${this.rows.length * ROW_PIXELS}px`;
        this.onRange(this.range, this.width);
        this.paint();
    }

    paint() {
        const first = Math.floor(this.view.scrollTop / ROW_PIXELS);
        const boxes = document.createDocumentFragment();
        this.view.removeAttribute('aria-activedescendant');
        this.rows.slice(first, first + CHART_PIXELS / ROW_PIXELS + 1).forEach((row, offset) => {
            row.forEach(place => boxes.append(this.box(place, first + offset)));
        });
        this.layer.replaceChildren(boxes);
    }

    box({frame, left, right}, row) {
        const {label, hue} = frame.parent ? lookOf(frame.name) : {label: frame.name, hue: 0};
        const box = element(
            'div', {class: 'frame', role: 'treeitem', 'aria-level': frame.depth + 1, 'aria-label': label});
        if (right - left >= LABEL_FROM_PIXELS) {
            box.classList.add('labelled');
            fill(box, {}, [frame.sampled ? '~' + label : label]);
        }
        box.frame = frame;
        box.classList.toggle('root', !frame.parent);
        box.classList.toggle('sampled', Boolean(frame.sampled));
        box.classList.toggle('match', frame.match);
        box.classList.toggle('failed', Boolean(frame.failed));
        box.style.cssText =
            `left:${left}px;width:${right - left - 1}px;top:${row * ROW_PIXELS}px;--hue:${hue}`;
        if (frame === this.selected) {
            box.id = `${this.id}-selected`;
            box.setAttribute('aria-selected', true);
            this.view.setAttribute('aria-activedescendant', box.id);
        }
        return box;
    }

    showDetails(frame) {
        this.details.replaceChildren(
            element('div', {}, frame.parent ? methodName(frame.name) : element('b', {}, frame.name)),
            element('div', {}, this.describe(frame).join(' \u00b7 ')));
    }

    select(frame) {
        this.selected = frame;
        this.draw();
        if (!this.placed.has(frame)) {
            const size =
                Math.max(frame.size, Math.min(this.range.size, frame.parent ? frame.parent.size : Infinity));
            this.setRange(frame.start + frame.size / 2 - size / 2, size);
            this.draw();
        }
        const top = (this.placed.get(frame) || 0) * ROW_PIXELS;
        const lowest = top + 4 * ROW_PIXELS - this.view.clientHeight;
        this.view.scrollTop = Math.max(lowest, Math.min(this.view.scrollTop, top - ROW_PIXELS));
        this.paint();
        this.showDetails(frame);
    }

    setRange(start, wanted) {
        const size = Math.max(1, Math.min(wanted, this.end));
        this.range = {start: Math.max(0, Math.min(start, this.end - size)), size};
    }

    zoomTo(frame) {
        const range = frame.parent ? frame : this.home;
        this.setRange(range.start, range.size);
        this.select(frame);
    }

    // Keeps `at` where it is; by default, the middle of what is seen of the selected frame.
    scale(factor, at) {
        const {start, size} = this.range;
        const from = Math.max(start, this.selected.start);
        const to = Math.min(start + size, this.selected.start + this.selected.size);
        const fixed = at !== undefined ? at : from <= to ? (from + to) / 2 : start + size / 2;
        this.setRange(fixed - (fixed - start) * factor, size * factor);
        this.draw();
    }

    reset() {
        this.zoomTo(this.roots[0]);
    }

    nextMatch(step = 1) {
        const next = this.matches.indexOf(this.selected) + step;
        if (this.matches.length) {
            this.view.focus();
            this.zoomTo(this.matches[next < 0 ? this.matches.length - 1 : next % this.matches.length]);
        }
    }

    press(event) {
        const frame = this.selected;
        const siblings = frame.parent ? frame.parent.children : this.roots;
        const inSight = frame.children.find(child => this.placed.has(child));
        const move = target => target && this.select(target);
        const action = {
            ArrowUp: () => move(frame.parent || siblings[frame.place - 1]),
            ArrowDown: () => move(inSight || frame.children[0]),
            ArrowLeft: () => move(siblings[frame.place - 1]),
            ArrowRight: () => move(siblings[frame.place + 1]),
            Enter: () => this.zoomTo(frame),
            Escape: () => this.reset(),
            '+': () => this.scale(0.5),
            '=': () => this.scale(0.5),
            '-': () => this.scale(2),
            n: () => this.nextMatch(),
            N: () => this.nextMatch(-1),
        }[event.key];
        if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
            event.preventDefault();
            action();
        }
    }
}
