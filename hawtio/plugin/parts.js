// The building blocks of every view, in PatternFly's classes.
import { h, React } from './shared.js';
import { count, line } from './values.js';

export const button = (text, onClick, kind = 'secondary', more = {}) =>
  h('button', { type: 'button', className: `pf-v5-c-button pf-m-${kind}`, onClick: onClick || undefined, ...more }, text);

export const card = (title, ...body) =>
  h(
    'div',
    { className: 'pf-v5-c-card pf-m-compact' },
    title && h('div', { className: 'pf-v5-c-card__title' }, h('h2', { className: 'pf-v5-c-card__title-text' }, title)),
    h('div', { className: 'pf-v5-c-card__body inv-rows' }, ...body),
  );

export const rows = (...items) => h('div', { className: 'inv-rows' }, ...items);

/** What chooses on the left, and what acts on the right. */
export const toolbar = (left, ...right) => h('div', { className: 'inv-toolbar' }, h('div', null, left), line(...right));

export const alert = (kind, title, details, ...actions) =>
  h(
    'div',
    { className: `pf-v5-c-alert pf-m-inline pf-m-${kind} inv-alert`, role: 'status' },
    h('div', null, h('p', { className: 'pf-v5-c-alert__title' }, title), details),
    line(...actions),
  );

export const empty = (text) => h('p', { className: 'inv-empty' }, text);

/** Shows an answer once it is there, or why it is not. */
export function loaded({ data, error }, show) {
  if (error) return alert('danger', error);
  return data ? show(data) : empty('Loading…');
}

/** A column is a title, a function from an item to its cell, and perhaps a class. */
export function table(name, columns, items, keyOf) {
  const cells = (tag, content) =>
    columns.map((column) => h(tag, { className: `pf-v5-c-table__${tag} ${column[2] ?? ''}` }, content(column)));
  const row = (key, content) => h('tr', { key, className: 'pf-v5-c-table__tr' }, ...content);
  return h(
    'div',
    { className: 'inv-scroll' },
    h(
      'table',
      { className: 'pf-v5-c-table pf-m-compact', 'aria-label': name },
      h('thead', { className: 'pf-v5-c-table__thead' }, row('head', cells('th', ([title]) => title))),
      h(
        'tbody',
        { className: 'pf-v5-c-table__tbody' },
        items.map((item) => row(keyOf(item), cells('td', ([, cell]) => cell(item)))),
      ),
    ),
  );
}

export const pagedTable = (name, columns, pages, keyOf, nothing) =>
  rows(
    loaded(pages, (items) => (items.length ? table(name, columns, items, keyOf) : empty(nothing))),
    (pages.back || pages.forward) &&
      toolbar(
        null,
        button('Previous', pages.back, 'link', { disabled: !pages.back }),
        `Page ${pages.number}`,
        button('Next', pages.forward, 'link', { disabled: !pages.forward }),
      ),
  );

/** A choice is a value, its title, and perhaps a number to show with it. */
export const toggle = (choices, chosen, choose) =>
  h(
    'div',
    { className: 'pf-v5-c-toggle-group' },
    ...choices.map(([value, title, number]) =>
      h(
        'div',
        { className: 'pf-v5-c-toggle-group__item' },
        h(
          'button',
          {
            type: 'button',
            className: `pf-v5-c-toggle-group__button ${value === chosen ? 'pf-m-selected' : ''}`,
            'aria-pressed': value === chosen,
            onClick: () => choose(value),
          },
          number === undefined ? title : `${title} (${count(number)})`,
        ),
      ),
    ),
  );

export const control = (input) => h('span', { className: 'pf-v5-c-form-control' }, input);

/** A field is a name, its title, and perhaps the values to choose from. */
export function filterForm(fields, filter, setFilter) {
  const field = ([name, title, choices]) => {
    const common = { name, 'aria-label': title, defaultValue: filter[name] };
    const options = () => [h('option', { value: '' }, `Any ${name}`), ...choices.map((one) => h('option', null, one))];
    return control(
      choices
        ? h('select', { ...common, onChange: (event) => event.target.form.requestSubmit() }, ...options())
        : h('input', { ...common, type: 'search', placeholder: title }),
    );
  };
  function onSubmit(event) {
    event.preventDefault();
    setFilter(Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, value.trim()])));
  }
  return h(
    'form',
    { key: JSON.stringify(filter), className: 'inv-line inv-filter', role: 'search', onSubmit },
    ...fields.map(field),
    button('Search', null, 'primary', { type: 'submit' }),
  );
}

/** Titles with their values. Those without a value are left out. */
export const facts = (values) =>
  h(
    'dl',
    { className: 'inv-facts' },
    ...Object.entries(values)
      .filter(([, value]) => value)
      .map(([title, value]) => h(React.Fragment, null, h('dt', null, title), h('dd', null, value))),
  );

export const progress = ({ stored, expected }) =>
  h(
    'div',
    { className: 'inv-progress' },
    h('progress', expected ? { value: stored, max: expected } : null),
    h('small', { className: 'inv-number' }, expected ? `${count(stored)} of ${count(expected)}` : 'Looking it over'),
  );
