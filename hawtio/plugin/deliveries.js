// Each aggregate's journey to each sink.
import { React } from './shared.js';
import { useFilter, usePages } from './api.js';
import { card, pagedTable, toggle, toolbar } from './parts.js';
import { deliveryRepair, retry } from './repairs.js';
import { count, faint, keyOf, label, line, money, some, stack, time, traceLink } from './values.js';

const STATES = { blocked: 'Blocked', pending: 'Pending', delivered: 'Delivered' };

function when({ state, deliveredAt, nextTryAt }) {
  if (nextTryAt) return line(faint('next try'), time(nextTryAt));
  return state === 'behind' ? faint('after the previous aggregate') : time(deliveredAt);
}

const COLUMNS = [
  ['Aggregate', ({ aggregate }) => traceLink(aggregate.aggregateId)],
  ['Company', ({ aggregate }) => keyOf(aggregate)],
  ['Entries', ({ aggregate }) => count(aggregate.entryCount), 'inv-right'],
  ['Total', ({ aggregate }) => money(aggregate.totals), 'inv-right'],
  ['Sink', (delivery) => delivery.sink],
  ['State', (delivery) => stack(label(delivery.state), when(delivery))],
  ['Last answer', ({ answer, attempts }) => stack(answer, attempts > 1 && faint(some(attempts, 'attempt'))), 'inv-wide'],
  ['', (delivery) => deliveryRepair(delivery.aggregate.aggregateId, delivery), 'inv-actions'],
];

export function Deliveries({ status }) {
  const [filter, setFilter] = useFilter('state', 'sink');
  const sinks = Object.keys(status?.deliveries ?? {});
  const total = (state) =>
    sinks.filter((sink) => !filter.sink || sink === filter.sink).reduce((sum, sink) => sum + status.deliveries[sink][state], 0);
  // It opens on what is most urgent, and stays there.
  const [usual] = React.useState(Object.keys(STATES).find(total) ?? 'delivered');
  const state = filter.state || usual;
  const pages = usePages('deliveries', { ...filter, state });
  return card(
    null,
    toolbar(
      line(
        toggle(Object.entries(STATES).map(([one, title]) => [one, title, total(one)]), state, (one) => setFilter({ state: one })),
        sinks.length > 1 &&
          toggle([['', 'Every sink'], ...sinks.map((sink) => [sink, sink])], filter.sink, (sink) => setFilter({ sink })),
      ),
      state !== 'delivered' && pages.data?.length > 0 && retry('Retry all', filter.sink ? { sink: filter.sink } : {}),
    ),
    pagedTable('Deliveries', COLUMNS, pages, (one) => one.aggregate.aggregateId + one.sink, `Nothing is ${state}.`),
  );
}
