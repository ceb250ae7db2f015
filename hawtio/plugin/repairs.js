// The buttons that change something. Each asks first, and takes a reason for the trace.
import { h, React } from './shared.js';
import { post, Session } from './api.js';
import { alert, button, control, toolbar } from './parts.js';
import { amount, faint, line, some } from './values.js';

function RepairButton({ text, kind = 'secondary pf-m-small', disabled, repair }) {
  const { user, ask } = React.useContext(Session);
  return user && !user.readOnly && button(text, () => ask({ verb: text, ...repair }), kind, { disabled });
}

const action = (text, repair, options) => h(RepairButton, { text, repair, ...options });

/** Release, replace and dismiss, for entries by their ids or for a batch's. */
export function decisions(state, what, body, { mayCorrect, mayCorrectCount, ...options } = {}) {
  const held = state === 'held';
  const release = {
    path: 'release',
    body,
    question: `Release ${what}?`,
    effect: 'A released entry is counted, in addition to any entry that it conflicts with.',
  };
  const replace = {
    path: 'release',
    body: { ...body, replace: true },
    question: `Release ${what} as a correction?`,
    effect: 'It is counted, and the entry that it corrects is taken back: by a reversal, if that one is aggregated.',
    choices: mayCorrect,
    moreChoices: mayCorrectCount > mayCorrect?.length,
  };
  const dismiss = {
    path: 'dismiss',
    body: { ...body, state },
    question: `Dismiss ${what}?`,
    effect: 'A dismissed entry is skipped for good.',
  };
  return line(
    held && action('Release', release, options),
    held && action('Replace', replace, { ...options, disabled: options.disabled || mayCorrectCount === 0 }),
    action('Dismiss', dismiss, options),
  );
}

export const decisionsOn = ({ entryId, state, mayCorrect, mayCorrectCount }) =>
  ['held', 'rejected', 'waiting'].includes(state) &&
  decisions(state, entryId, { ids: [entryId] }, { mayCorrect, mayCorrectCount });

export const batchRepairs = ({ batchId, name, path, kind, stored, withdrawnAt }) =>
  line(
    path &&
      action('Reprocess', {
        path: 'reprocess',
        body: { batch: batchId },
        question: `Read ${name} (${batchId}) again?`,
        effect: "It is read with today's settings, for the rows that are not yet accepted.",
      }),
    kind !== 'repair' &&
      !withdrawnAt &&
      action(
        'Withdraw',
        {
          path: 'withdraw',
          body: { batch: batchId },
          question: `Withdraw ${name} (${batchId})?`,
          effect: stored
            ? `This takes back its ${some(stored, 'entry', 'entries')}. Those that are aggregated get a reversal.`
            : 'It has no entries. Once withdrawn, it no longer needs a person.',
          danger: true,
        },
        { kind: 'secondary pf-m-danger pf-m-small' },
      ),
  );

export const retry = (text, body = {}) =>
  action(text, { path: 'retry', body, question: 'Try again now?', effect: 'What is blocked or backing off is sent at once.' });

export const deliveryRepair = (id, { sink, state, attempts }) =>
  state === 'delivered'
    ? action('Redeliver', {
        path: 'redeliver',
        body: { id, sink },
        question: `Send this aggregate to ${sink} again?`,
        effect: 'It has the same id and the same bytes as before.',
      })
    : attempts > 0 && state !== 'running' && retry('Retry', { id, sink });

export const seal = (group) =>
  action(group ? 'Seal now' : 'Seal all', {
    path: 'flush',
    body: { group },
    question: group ? 'Seal this group now?' : 'Seal every open group now?',
    effect: 'A sealed group is delivered and never changes. Later entries open a new one.',
  });

export const pause = (what) =>
  action(`Pause ${what}`, {
    path: 'pause',
    body: { deliveries: what === 'deliveries' },
    question: `Pause ${what}?`,
    effect: 'This lasts until someone resumes, even across a restart.',
    unsigned: true,
  });

export const resume = (onlyDeliveries) =>
  action('Resume', {
    path: 'resume',
    body: { deliveries: onlyDeliveries },
    question: onlyDeliveries ? 'Resume deliveries?' : 'Resume intake and deliveries?',
    unsigned: true,
  });

const choice = (entry, only) =>
  h(
    'label',
    { className: 'inv-line' },
    h('input', { type: 'radio', name: 'replaces', value: entry.entryId, required: true, defaultChecked: only }),
    `Take back ${entry.entryId}`,
    amount(entry.amount, entry.currency),
    faint(entry.source && `${entry.source.batch} line ${entry.source.line}`),
  );

export function RepairDialog({ repair, onDone, onCancel }) {
  const dialog = React.useRef();
  const [{ busy, error }, setProgress] = React.useState({});
  React.useEffect(() => dialog.current.showModal(), []);
  async function onSubmit(event) {
    event.preventDefault();
    const typed = [...new FormData(event.target)].filter(([, value]) => value.trim());
    setProgress({ busy: true });
    try {
      onDone(await post(repair.path, { ...repair.body, ...Object.fromEntries(typed) }));
    } catch (failure) {
      setProgress({ error: failure.message });
    }
  }
  return h(
    'dialog',
    { ref: dialog, className: 'inv-dialog', onClose: onCancel, 'aria-label': repair.question },
    h(
      'form',
      { className: 'inv-rows', onSubmit },
      h('h2', { className: 'pf-v5-c-title pf-m-xl' }, repair.question),
      repair.effect && h('p', null, repair.effect),
      ...(repair.choices ?? []).map((entry) => choice(entry, repair.choices.length === 1)),
      repair.moreChoices && faint('The invoice has more lines. To take back another, use release --replaces ID.'),
      !repair.unsigned &&
        control(h('input', { name: 'reason', maxLength: 1000, 'aria-label': 'Reason', placeholder: 'Reason, for the trace' })),
      error && alert('danger', error),
      toolbar(
        null,
        button('Cancel', onCancel, 'link'),
        button(repair.verb, null, repair.danger ? 'danger' : 'primary', { type: 'submit', disabled: busy }),
      ),
    ),
  );
}
