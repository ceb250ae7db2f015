// Batches, and the proof that they add up.
import { React } from './shared.js';
import { get, useFilter, usePages } from './api.js';
import { alert, button, card, pagedTable, progress, toggle, toolbar } from './parts.js';
import { batchRepairs } from './repairs.js';
import { count, faint, label, line, link, money, some, stack, time, traceLink } from './values.js';

export const OUTCOMES = ['counted', 'waiting', 'held', 'rejected', 'duplicate', 'skipped'];

export const stageOf = (batch) => label(batch.withdrawnAt ? 'withdrawn' : batch.stage);

/** How many of a batch's entries are in a state, as a link to them. */
export function entriesOf({ batchId, entries }, state) {
  const view = ['held', 'rejected'].includes(state) ? 'review' : 'search';
  const filter = { batch: batchId, state: ['received', 'counted'].includes(state) ? '' : state };
  return entries[state] ? link(view, filter, count(entries[state])) : faint('0');
}

const name = (batch) =>
  stack(
    traceLink(batch.batchId, batch.name),
    line(faint(batch.batchId), faint(time(batch.receivedAt)), stageOf(batch)),
    batch.stage === 'reading' ? progress(batch) : batch.problem,
  );

/** A button that recomputes a batch or the whole store, and what came of it. */
export function useReconcile() {
  const [result, setResult] = React.useState({});
  async function run(batch) {
    setResult({ busy: true });
    const data = await get(batch ? `reconcile?batch=${batch}` : 'reconcile').catch((error) => ({ error: error.message }));
    setResult({ ...data, batch });
  }
  const start = (text, batch) => button(text, () => run(batch), 'secondary pf-m-small', { disabled: result.busy });
  return [start, verdict(result)];
}

function verdict({ busy, error, ok, batch = 'the store', entries, differences, differenceCount }) {
  if (busy) return alert('info', 'Recomputing from the entries…');
  if (error) return alert('danger', error);
  if (ok) return alert('success', `Every total of ${batch} agrees with its ${some(entries.received, 'entry', 'entries')}`);
  const item = ({ subject, what }) => line(subject === 'store' ? subject : traceLink(subject), what);
  return differences && alert('danger', `${some(differenceCount, 'difference')} in ${batch}`, stack(...differences.map(item)));
}

export function Batches() {
  const [filter, setFilter] = useFilter('rejected');
  const [reconcile, verdictShown] = useReconcile();
  const figure = (state) => [state[0].toUpperCase() + state.slice(1), (batch) => entriesOf(batch, state), 'inv-right'];
  const columns = [
    ['Batch', name, 'inv-wide'],
    ...['received', ...OUTCOMES].map(figure),
    ['Money counted', (batch) => money(batch.money.counted), 'inv-right'],
    ['', batchRepairs, 'inv-actions'],
  ];
  return card(
    null,
    toolbar(
      toggle([['', 'All'], ['true', 'Could not be read']], filter.rejected, (rejected) => setFilter({ rejected })),
      reconcile('Reconcile everything'),
    ),
    verdictShown,
    pagedTable('Batches', columns, usePages('batches', filter), (batch) => batch.batchId, 'No batches.'),
  );
}
