// Held and rejected entries, each beside the entry that it conflicts with.
import { h, React } from './shared.js';
import { Session, useFilter, usePages } from './api.js';
import { card, filterForm, pagedTable, toggle, toolbar } from './parts.js';
import { decisions, decisionsOn } from './repairs.js';
import { FIELDS } from './search.js';
import { amount, faint, line, origin, pairs, some, stack, stateOf, traceLink } from './values.js';

/** An entry, with what differs from the other one marked. */
function summary(entry, other) {
  const marked = (field, content = entry[field]) =>
    content && h(other && other[field] !== entry[field] ? 'mark' : 'span', null, content);
  return stack(
    line(h('b', null, marked('companyId')), marked('invoiceId'), marked('invoiceDate')),
    line(entry.amount && h('b', null, marked('amount', amount(entry.amount, entry.currency))), stateOf(entry)),
    line(traceLink(entry.entryId), origin(entry)),
    faint(pairs(entry.attributes)),
  );
}

function counterparts(entry) {
  const others = entry.mayCorrect.length ? entry.mayCorrect : [entry.related].filter(Boolean);
  const unseen = entry.mayCorrectCount - entry.mayCorrect.length;
  return h(
    'div',
    { className: 'inv-rows' },
    ...others.map((other) => summary(other, entry)),
    unseen > 0 && faint(`and ${some(unseen, 'more line')}`),
  );
}

export function Review({ status }) {
  const { user } = React.useContext(Session);
  const [filter, setFilter] = useFilter('company', 'invoice', 'batch', 'state');
  const [usual] = React.useState(status?.entries.rejected && !status.entries.held ? 'rejected' : 'held');
  const state = filter.state || usual;
  const pages = usePages('conflicts', { ...filter, state });
  const [ticked, setTicked] = React.useState([]);
  const shown = (pages.data ?? []).map((entry) => entry.entryId);
  // Only what is in sight is acted on.
  const ids = ticked.filter((id) => shown.includes(id));
  const box = (name, these) => {
    const checked = these.every((id) => ids.includes(id));
    const onChange = () => setTicked([...ids.filter((id) => !these.includes(id)), ...(checked ? [] : these)]);
    return h('input', { type: 'checkbox', 'aria-label': `Select ${name}`, checked, onChange });
  };
  const acts = user && !user.readOnly;
  const columns = [
    acts && [box('all', shown), (entry) => box(entry.entryId, [entry.entryId]), 'inv-tick'],
    ['Entry', (entry) => summary(entry), 'inv-wide'],
    state === 'held' && ['Conflicts with', counterparts, 'inv-wide'],
    ['Why', (entry) => entry.reason],
    ['', decisionsOn, 'inv-actions'],
  ].filter(Boolean);
  const states = [['held', 'Held', status?.entries.held], ['rejected', 'Rejected', status?.entries.rejected]];
  const wholeBatch = ids.length === 0 && filter.batch && !filter.company && !filter.invoice;
  const bulk = wholeBatch
    ? line('The whole batch:', decisions(state, `every ${state} entry of ${filter.batch}`, { batch: filter.batch }))
    : line(`${ids.length} selected:`, decisions(state, some(ids.length, 'entry', 'entries'), { ids }, { disabled: !ids.length }));
  return card(
    null,
    toolbar(toggle(states, state, (chosen) => setFilter({ state: chosen })), filterForm(FIELDS, filter, setFilter)),
    acts && shown.length > 0 && bulk,
    pagedTable('Entries', columns, pages, (entry) => entry.entryId, `No entry is ${state}.`),
  );
}
