// The open groups.
import { useFilter, usePages } from './api.js';
import { card, filterForm, pagedTable, toolbar } from './parts.js';
import { seal } from './repairs.js';
import { count, duration, faint, keyOf, line, money, time, traceLink } from './values.js';

function timeLeft({ dueBy, secondsLeft }) {
  if (!dueBy) return faint('No rule seals it by the clock');
  return line(secondsLeft ? duration(secondsLeft) : 'Due', faint(`by ${dueBy}`));
}

const COLUMNS = [
  ['Company', keyOf],
  ['Group', (group) => traceLink(group.groupId)],
  ['Sequence', (group) => group.sequence, 'inv-right'],
  ['Entries', (group) => count(group.entryCount), 'inv-right'],
  ['Total', (group) => money(group.totals), 'inv-right'],
  ['Opened', (group) => time(group.openedAt)],
  ['Time left', timeLeft],
  ['', (group) => seal(group.groupId), 'inv-actions'],
];

export function Groups() {
  const [filter, setFilter] = useFilter('company');
  const pages = usePages('groups', filter);
  return card(
    null,
    toolbar(filterForm([['company', 'Company']], filter, setFilter), !filter.company && pages.data?.length > 0 && seal()),
    pagedTable('Open groups', COLUMNS, pages, (group) => group.groupId, 'No group is open.'),
  );
}
