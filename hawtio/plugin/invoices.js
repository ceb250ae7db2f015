// The landing page.
import { h, router } from './shared.js';

export function Invoices() {
  return h(
    'section',
    { className: 'pf-v5-c-page__main-section pf-m-light' },
    h('h1', { className: 'pf-v5-c-title pf-m-2xl' }, 'Invoices'),
    h('p', null, 'Routes, diagrams and counters are under ', h(router.Link, { to: '/camel' }, 'Camel'), '.'),
  );
}
