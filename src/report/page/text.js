// Building elements, and writing names and numbers as the terminal views do. Text from the trace enters the
// page only through fill(), as text nodes.
/* exported element, fill, graphic, count, duration, percent, methodParts, methodName, sentence */
'use strict';

// Characters that would hide or reorder the text around them.
// eslint-disable-next-line no-control-regex
const STEERING = /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

function printable(text) {
    return text.replace(STEERING, letter => '\\u' + letter.charCodeAt(0).toString(16).padStart(4, '0'));
}

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        node.setAttribute(name, value);
    }
    node.append(...children.map(child => typeof child === 'string' ? printable(child) : child));
    return node;
}

function element(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

function graphic(tag, attributes = {}, ...children) {
    return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function count(value, noun) {
    const digits = String(value).replace(/\B(?=(\d{3})+$)/g, ',');
    return noun ? `${digits} ${noun}${value === 1 ? '' : 's'}` : digits;
}

function duration(nanoseconds) {
    const units = ['ns', '\u00b5s', 'ms', 's'];
    let value = nanoseconds;
    let unit = 0;
    for (; value >= 999.5 && unit + 1 < units.length; unit++) {
        value /= 1000;
    }
    const decimals = unit === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    return `${value.toFixed(decimals)} ${units[unit]}`;
}

function percent(part, whole) {
    return `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
}

// The package with its dot, Class.method, the parameters, and a layer's text, such as SQL. A sampled
// frame has only the first two.
function methodParts(name) {
    const parts = /^([^\s(]*\.)?([^\s(.]+\.[^(.]+)(\([^)]*\))(.*)$/s.exec(name) ||
        /^([^\s(]*\.)([^\s(.]+\.[^\s(.]+)()()$/.exec(name);
    return parts ? [parts[1] || '', ...parts.slice(2)] : ['', name, '', ''];
}

function methodName(name) {
    const [before, main, after, text] = methodParts(name);
    const parameters = after.split(/(?<=,)/).flatMap(parameter => [element('wbr'), parameter]);
    return element('span', {}, element('span', {class: 'faint'}, before), element('b', {}, main),
                   element('span', {class: 'faint'}, ...parameters), text);
}

function sentence(note) {
    return note[0].toUpperCase() + note.slice(1) + '.';
}
