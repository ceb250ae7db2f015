// The history of an entry, a batch or an aggregate.
import { h } from './shared.js';
import { useAnswer, useFilter } from './api.js';
import { entriesOf, OUTCOMES, stageOf, useReconcile } from './batches.js';
import { card, empty, facts, filterForm, loaded, rows, table, toolbar } from './parts.js';
import { batchRepairs, decisionsOn, deliveryRepair, seal } from './repairs.js';
import { amount, colourOf, count, faint, keyOf, label, line, money, origin, pairs, stateOf, time, traceLink } from './values.js';

export function Trace() {
  const [filter, setFilter] = useFilter('id');
  return rows(
    card(null, filterForm([['id', 'Entry, batch or aggregate']], filter, setFilter)),
    filter.id
      ? h(History, { key: filter.id, id: filter.id })
      : card(null, empty('Give an id such as E12-345 or B12, or a file name. Every id in the other views leads here.')),
  );
}

function History({ id }) {
  const reconcile = useReconcile();
  return loaded(useAnswer(`trace/${encodeURIComponent(id)}`), ({ entry, batch, group, aggregate, deliveries, timeline }) =>
    h(
      'div',
      { className: 'inv-columns inv-trace' },
      rows(
        entry ? entryCard(entry) : batch && batchCard(batch, reconcile),
        (group ?? aggregate) && groupCard(group ?? aggregate, deliveries),
      ),
      card('Timeline', h('ol', { className: 'inv-timeline' }, ...timeline.map((one) => step(one, id)))),
    ),
  );
}

const step = ({ at, kind, actor, detail, about }, id) =>
  h(
    'li',
    { className: `inv-${actor ? 'purple' : colourOf(kind)}` },
    line(h('b', null, kind), actor && `by ${actor}`, faint(time(at)), about !== id && faint(traceLink(about))),
    h('div', null, detail),
  );

const entryCard = (entry) =>
  card(
    `Entry ${entry.entryId}`,
    facts({
      State: stateOf(entry),
      Reason: entry.reason,
      Company: entry.companyId,
      Scope: entry.scope,
      Invoice: entry.invoiceId,
      Date: entry.invoiceDate,
      Amount: amount(entry.amount, entry.currency),
      From: origin(entry),
      Attributes: pairs(entry.attributes),
      Result: pairs(entry.result),
    }),
    decisionsOn(entry),
  );

const batchCard = (batch, [reconcile, verdict]) =>
  card(
    `Batch ${batch.batchId}`,
    facts({ Name: batch.name, Stage: stageOf(batch), Problem: batch.problem, Received: entriesOf(batch, 'received') }),
    batch.entries.received > 0 &&
      table(
        'Entries by state',
        [
          ['State', label],
          ['Entries', (state) => entriesOf(batch, state), 'inv-right'],
          ['Money', (state) => money(batch.money[state]), 'inv-right'],
        ],
        OUTCOMES.filter((state) => batch.entries[state]),
        String,
      ),
    line(reconcile('Reconcile', batch.batchId), batchRepairs(batch)),
    verdict,
  );

const groupCard = (group, deliveries) =>
  card(
    group.aggregateId ? 'Aggregate' : 'Open group',
    facts({
      Id: traceLink(group.aggregateId ?? group.groupId, group.aggregateId ?? group.groupId),
      Key: keyOf(group),
      Sequence: group.sequence,
      Entries: count(group.entryCount),
      Total: money(group.totals),
    }),
    group.groupId && line(seal(group.groupId)),
    ...deliveries.map((one) => toolbar(line(`To ${one.sink}`, label(one.state)), deliveryRepair(group.aggregateId, one))),
  );
