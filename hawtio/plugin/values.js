// How single values are shown. React sets them all as text, never as markup.
import { h, router } from './shared.js';
import { query } from './api.js';

export const STATES = ['aggregated', 'open', 'waiting', 'held', 'rejected', 'duplicate', 'skipped'];

const COLOURS = {
  green: ['aggregated', 'counted', 'delivered', 'read'],
  blue: ['open', 'reading', 'running'],
  cyan: ['waiting', 'pending', 'queued', 'behind'],
  orange: ['held'],
  red: ['rejected', 'blocked'],
  purple: ['withdrawn', 'taken back', 'reversal'],
};

export const colourOf = (word) => Object.keys(COLOURS).find((colour) => COLOURS[colour].includes(word)) ?? 'grey';

export const label = (word) =>
  h(
    'span',
    { className: `pf-v5-c-label pf-m-compact pf-m-${colourOf(word)}` },
    h('span', { className: 'pf-v5-c-label__content' }, word),
  );

export const stateOf = (entry) =>
  line(label(entry.state), entry.takenBack && label('taken back'), entry.reverses && label('reversal'));

export const count = (number) => number.toLocaleString('en');

export const some = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;

/** Works on the digits, since a JavaScript number would round. */
export const decimal = (text) => text.replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en'));

export const amount = (text, currency) =>
  text && h('span', { className: 'inv-number' }, decimal(text), ' ', h('small', { className: 'inv-faint' }, currency));

export const money = (totals) => stack(...Object.entries(totals).map(([currency, text]) => amount(text, currency)));

/** In the reader's time zone. */
export const time = (iso) =>
  iso && h('time', { className: 'inv-number', dateTime: iso, title: iso }, new Date(iso).toLocaleString('sv'));

export function duration(seconds) {
  const [days, hours, minutes] = [seconds / 86400, (seconds % 86400) / 3600, (seconds % 3600) / 60].map(Math.floor);
  if (days) return `${days} d ${hours} h`;
  if (hours) return `${hours} h ${minutes} min`;
  return minutes ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

export const link = (view, parameters, text) => h(router.Link, { to: `/invoices/${view}${query(parameters)}` }, text);

export const traceLink = (id, text) =>
  id && link('trace', { id }, text ?? h('span', { className: 'inv-number' }, id.length > 24 ? `${id.slice(0, 8)}…` : id));

export const origin = ({ batchId, source }) =>
  source
    ? h('span', null, traceLink(batchId, source.batch), faint(` ${source.part ?? ''} line\u00a0${source.line}`))
    : traceLink(batchId);

/** A group's company, and the other parts of its key. */
export function keyOf({ companyId, key }) {
  const others = Object.entries(key).filter(([name]) => name !== 'companyId');
  return stack(
    companyId && link('search', { company: companyId }, companyId),
    others.length > 0 && faint(pairs(Object.fromEntries(others))),
  );
}

export const pairs = (object = {}) =>
  Object.entries(object)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join(' · ');

export const faint = (text) => text && h('small', { className: 'inv-faint' }, text);

export const line = (...items) => h('div', { className: 'inv-line' }, ...items);

export const stack = (...items) => h('div', null, ...items.filter(Boolean).map((item) => h('div', null, item)));
