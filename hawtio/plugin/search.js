// Finds entries.
import { h } from './shared.js';
import { query, useFilter, usePages } from './api.js';
import { card, filterForm, pagedTable, toolbar } from './parts.js';
import { amount, faint, origin, stack, stateOf, STATES, traceLink } from './values.js';

export const FIELDS = [['company', 'Company'], ['invoice', 'Invoice number'], ['batch', 'Batch or file name']];

const COLUMNS = [
  ['Entry', (entry) => traceLink(entry.entryId)],
  ['State', stateOf],
  ['Company', (entry) => stack(entry.companyId, faint(entry.scope))],
  ['Invoice', (entry) => entry.invoiceId],
  ['Date', (entry) => entry.invoiceDate, 'inv-number'],
  ['Amount', (entry) => amount(entry.amount, entry.currency), 'inv-right'],
  ['From', origin],
  ['Aggregate or reason', (entry) => stack(traceLink(entry.aggregateId), faint(entry.reason)), 'inv-wide'],
];

export function Search() {
  const [filter, setFilter] = useFilter('company', 'invoice', 'batch', 'state');
  const pages = usePages('search', filter, false);
  return card(
    null,
    toolbar(
      filterForm([...FIELDS, ['state', 'State', STATES]], filter, setFilter),
      pages.data?.length > 0 && h('a', { href: `/api/search${query({ ...filter, format: 'csv' })}` }, 'Download as CSV'),
    ),
    pagedTable('Entries', COLUMNS, pages, (entry) => entry.entryId, 'No entry matches.'),
  );
}
