// Builds the page from its JSON documents.
//
// A section's builder gives null if there is nothing to show, or {controls, body, start, search}: the
// elements beside and below its title, what to do once they are in the page, and what to do with a lower-case
// query.
/* global duration, element, flameSection, sentence, tableSection, timelineSection */
'use strict';

const BUILDERS = {
    flame: flameSection,
    timeline: timelineSection,
    table: tableSection
};
const MOST_RUNS_LISTED = 5;

function showFacts(main, {runs, filters, notes}) {
    const programs = [...new Set(runs.map(run => run.program))].join(', ');
    document.querySelector('h1').append(element('span', {}, programs));
    document.title = `${programs} \u2013 prftrace`;
    const lines = runs.slice(0, MOST_RUNS_LISTED)
                      .map(run => `Process ${run.pid}, started ${run.start}, ${duration(run.duration_ns)}` +
                               (run.running ? ' and still running' : ''));
    if (runs.length > lines.length) {
        lines.push(`and ${runs.length - lines.length} more`);
    }
    main.append(element('p', {class: 'faint'},
                        [...lines, filters && `only ${filters}`].filter(Boolean).join(' \u00b7 ')));
    for (const note of notes) {
        main.append(element('p', {class: note.warning ? 'warning' : 'note'}, note.text));
    }
}

function showSection(main, data) {
    const section = BUILDERS[data.kind](data);
    if (section) {
        const heading = element('div', {class: 'heading'}, element('h2', {}, data.title),
                                element('p', {class: 'faint'}, data.about), ...section.controls);
        const notes = data.notes.map(note => element('p', {class: 'note'}, sentence(note)));
        main.append(
            element('section', {id: data.id, 'aria-label': data.title}, heading, ...section.body, ...notes));
        document.querySelector('nav').append(element('a', {href: `#${data.id}`}, data.title));
    }
    return section;
}

function connectSearch(sections) {
    const search = document.getElementById('search');
    search.oninput = () => sections.forEach(section => section.search(search.value.trim().toLowerCase()));
    search.onkeydown = event => {
        const chart = sections.find(section => section.goToMatch);
        if (event.key === 'Enter' && chart) {
            chart.goToMatch();
        }
    };
    document.onkeydown = event => {
        if (event.key === '/' && event.target !== search && !event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            search.focus();
            search.select();
        }
    };
}

function connectTheme() {
    const button = document.getElementById('theme');
    const system = window.matchMedia('(prefers-color-scheme: dark)');
    const use = dark => {
        document.documentElement.dataset.theme = dark ? 'dark' : 'light';
        button.textContent = dark ? 'Light' : 'Dark';
        button.onclick = () => use(!dark);
    };
    system.onchange = () => use(system.matches);
    use(system.matches);
}

function showPage() {
    const main = document.querySelector('main');
    connectTheme();
    showFacts(main, JSON.parse(document.getElementById('facts').textContent));
    const documents =
        Array.from(document.querySelectorAll('script.section'), data => JSON.parse(data.textContent));
    const sections = documents.map(data => showSection(main, data)).filter(Boolean);
    if (sections.length === 0) {
        main.append(element('p', {}, 'There are no calls to show.'),
                    ...documents.flatMap(data => data.notes)
                        .map(note => element('p', {class: 'note'}, sentence(note))));
    }
    sections.forEach(section => section.start());
    connectSearch(sections);
}

showPage();
