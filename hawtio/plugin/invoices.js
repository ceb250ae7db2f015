// The landing page: its tabs, and what its views share.
import { h, React, router } from './shared.js';
import { Session, useAnswer } from './api.js';
import { Batches } from './batches.js';
import { Deliveries } from './deliveries.js';
import { Groups } from './groups.js';
import { blockedDeliveries, Overview } from './overview.js';
import { alert, button, rows, toolbar } from './parts.js';
import { RepairDialog } from './repairs.js';
import { Review } from './review.js';
import { Search } from './search.js';
import { Trace } from './trace.js';
import { count, label, line, stack, traceLink } from './values.js';

const VIEWS = [
  { path: '', title: 'Overview', view: Overview },
  { path: 'search', title: 'Search', view: Search },
  { path: 'trace', title: 'Trace', view: Trace },
  { path: 'review', title: 'Held and rejected', view: Review, badge: ({ entries }) => entries.held + entries.rejected },
  { path: 'groups', title: 'Open groups', view: Groups, badge: ({ groups }) => groups.open, calm: true },
  { path: 'batches', title: 'Batches', view: Batches },
  { path: 'deliveries', title: 'Deliveries', view: Deliveries, badge: blockedDeliveries },
];

document.head.append(
  Object.assign(document.createElement('link'), { rel: 'stylesheet', href: new URL('invoices.css', import.meta.url) }),
);

export function Invoices() {
  const [repairs, setRepairs] = React.useState(0);
  return h(Session.Provider, { value: { repairs } }, h(Frame, { repairs, onRepair: () => setRepairs(repairs + 1) }));
}

function Frame({ repairs, onRepair }) {
  const user = useAnswer('user', false).data;
  const { data: status, error } = useAnswer('status');
  const [repair, ask] = React.useState();
  const [outcome, setOutcome] = React.useState();
  const { pathname } = router.useLocation();
  React.useEffect(() => setOutcome(), [pathname]);
  const current = VIEWS.find(({ path }) => path === pathname.split('/')[2]) ?? VIEWS[0];
  function onDone(result) {
    ask();
    setOutcome(result);
    onRepair();
  }
  return h(
    Session.Provider,
    { value: { user, repairs, ask } },
    h(
      'section',
      { className: 'pf-v5-c-page__main-section pf-m-light inv-head' },
      toolbar(h('h1', { className: 'pf-v5-c-title pf-m-2xl' }, 'Invoices'), user?.readOnly && label('read-only')),
      h(
        'nav',
        { className: 'pf-v5-c-tabs', 'aria-label': 'Invoice views' },
        h('ul', { className: 'pf-v5-c-tabs__list' }, ...VIEWS.map((view) => tab(view, view === current, status))),
      ),
    ),
    h(
      'section',
      { className: 'pf-v5-c-page__main-section inv-body' },
      rows(outcome && report(outcome, () => setOutcome()), (status || error) && h(current.view, { status })),
      repair && h(RepairDialog, { repair, onDone, onCancel: () => ask() }),
    ),
  );
}

function tab({ path, title, badge, calm }, isCurrent, status) {
  const number = status && badge?.(status);
  return h(
    'li',
    { className: `pf-v5-c-tabs__item ${isCurrent ? 'pf-m-current' : ''}` },
    h(
      router.Link,
      { className: 'pf-v5-c-tabs__link', to: `/invoices/${path}`, 'aria-current': isCurrent ? 'page' : undefined },
      h('span', { className: 'pf-v5-c-tabs__item-text' }, title),
      number > 0 && h('span', { className: `pf-v5-c-badge ${calm ? 'pf-m-read' : 'pf-m-unread'}` }, count(number)),
    ),
  );
}

const report = ({ message, refused, held, refusals = {} }, close) =>
  alert(
    refused || held ? 'warning' : 'success',
    message,
    stack(...Object.entries(refusals).map(([id, why]) => line(traceLink(id), why))),
    button('Close', close, 'link pf-m-inline'),
  );
