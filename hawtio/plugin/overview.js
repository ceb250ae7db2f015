// The landing view: what needs a person first, then how things stand.
import { h } from './shared.js';
import { query, useAnswer, useFilter } from './api.js';
import { alert, card, empty, loaded, progress, rows, table, toggle, toolbar } from './parts.js';
import { pause, resume, retry } from './repairs.js';
import { colourOf, count, decimal, faint, label, line, link, some, STATES, traceLink } from './values.js';

const SPANS = [['', 'Hour'], ['1440', 'Day'], ['43200', 'Month']];

export const blockedDeliveries = (status) => Object.values(status.deliveries).reduce((sum, sink) => sum + sink.blocked, 0);

export function Overview() {
  const [filter, setFilter] = useFilter('minutes');
  return loaded(useAnswer(`overview${query(filter)}`), ({ status, rejectedBatches, reading, activity }) =>
    rows(
      needsAPerson(status, rejectedBatches),
      reading.length > 0 &&
        card('Being read', ...reading.map((batch) => toolbar(traceLink(batch.batchId, batch.name), progress(batch)))),
      h('div', { className: 'inv-tiles' }, ...['received', ...STATES].map((state) => tile(state, status.entries[state]))),
      h(
        'div',
        { className: 'inv-columns' },
        rows(card('Money by currency', moneyTable(status.money)), card('Deliveries', sinks(status))),
        card(
          toolbar('Recent activity', toggle(SPANS, filter.minutes, (minutes) => setFilter({ minutes }))),
          chart('Entries received', activity, 'entries'),
          chart('Deliveries made', activity, 'deliveries'),
          line(!status.paused && pause('intake'), !status.deliveriesPaused && pause('deliveries')),
        ),
      ),
    ),
  );
}

function needsAPerson(status, rejectedBatches) {
  const { held, rejected, received } = status.entries;
  const blocked = blockedDeliveries(status);
  const calls = status.calls.blocked;
  const entries = (number) => some(number, 'entry is', 'entries are');
  const needs = [
    blocked > 0 &&
      alert('danger', `${some(blocked, 'delivery is', 'deliveries are')} blocked`, null, link('deliveries', {}, 'See why')),
    calls > 0 &&
      alert(
        'danger',
        `${some(calls, 'service call is', 'service calls are')} blocked`,
        null,
        link('search', { state: 'waiting' }, 'See the entries'),
        retry('Retry'),
      ),
    rejectedBatches > 0 &&
      alert(
        'danger',
        `${some(rejectedBatches, 'batch', 'batches')} could not be read in the last week`,
        null,
        link('batches', { rejected: 'true' }, 'See why'),
      ),
    held > 0 && alert('warning', `${entries(held)} held`, null, link('review', { state: 'held' }, 'Decide')),
    rejected > 0 && alert('warning', `${entries(rejected)} rejected`, null, link('review', { state: 'rejected' }, 'See why')),
    status.paused && alert('warning', 'Intake is paused', null, resume(false)),
    status.deliveriesPaused && alert('warning', 'Deliveries are paused', null, resume(true)),
  ].filter(Boolean);
  if (needs.length) return h('div', { className: 'inv-needs' }, ...needs);
  return received ? alert('success', 'Nothing needs a person') : alert('info', 'No entries yet. Drop a file into the inbox.');
}

const tile = (state, number) =>
  h(
    'div',
    { className: `pf-v5-c-card inv-tile inv-${colourOf(state)}` },
    link('search', { state: state === 'received' ? '' : state }, h('div', null, h('b', null, count(number)), state)),
  );

function moneyTable(money) {
  const states = STATES.filter((state) => Object.keys(money[state]).length);
  const currencies = [...new Set(states.flatMap((state) => Object.keys(money[state])))].sort();
  const column = (currency) => [currency, (state) => decimal(money[state][currency] ?? ''), 'inv-right'];
  return states.length ? table('Money', [['State', label], ...currencies.map(column)], states, String) : empty('No money yet.');
}

function sinks({ deliveries }) {
  const column = (title, state) => [
    title,
    (sink) => (deliveries[sink][state] ? link('deliveries', { sink, state }, count(deliveries[sink][state])) : '0'),
    'inv-right',
  ];
  const columns = [['Sink', String], column('Delivered', 'delivered'), column('Pending', 'pending'), column('Blocked', 'blocked')];
  return table('Sinks', columns, Object.keys(deliveries), String);
}

function chart(title, activity, series) {
  const values = activity.map((bar) => bar[series]);
  const most = Math.max(...values);
  const when = (bar) => new Date(bar.from).toLocaleString('sv').slice(0, -3);
  const total = count(values.reduce((sum, value) => sum + value));
  const bar = (item) =>
    h(
      'div',
      { title: `${when(item)}: ${count(item[series])}` },
      item[series] > 0 && h('div', { style: { height: `${(100 * item[series]) / most}%` } }),
    );
  return h(
    'figure',
    null,
    toolbar(`${title}: ${total}`, most > 0 && faint(`highest bar ${count(most)}`)),
    h('div', { className: `inv-chart inv-${series}`, role: 'img', 'aria-label': `${title}: ${total}` }, ...activity.map(bar)),
    toolbar(faint(when(activity[0])), faint('now')),
  );
}
