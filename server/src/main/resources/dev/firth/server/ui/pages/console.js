import { call, Failure, get, path } from '../lib/api.js';
import { h, show } from '../lib/dom.js';
import { counted, duration } from '../lib/format.js';
import { query, setQuery } from '../lib/router.js';
import { joinNames, splitNames } from '../lib/sql.js';
import { busy } from '../parts/actions.js';
import { icon } from '../parts/icons.js';
import { header } from '../parts/layout.js';
import { empty, problem, warnings } from '../parts/states.js';
import { result } from './console-result.js';

/** @import { View } from '../lib/router.js' */

const PLACE = 'firth.place';

/** A script may hold secrets, so it is kept only in memory. */
let draft = '';

/** @param {View} view */
export async function consolePage({ root }) {
  /** @type {{ database: string, schema: string[] }} */
  const place = JSON.parse(sessionStorage.getItem(PLACE) ?? '{"database":"firth","schema":["default"]}');
  const plain = { spellcheck: 'false', autocapitalize: 'off', autocomplete: 'off' };
  const database = h('input', { ...plain, name: 'database', value: place.database });
  const schema = h('input', { ...plain, name: 'schema', value: joinNames(place.schema, '.') });
  const editor = h(
    'textarea',
    { ...plain, name: 'sql', 'aria-label': 'SQL', rows: 9, wrap: 'off', placeholder: 'SHOW TABLES;' },
    draft,
  );
  const button = h(
    'button',
    { type: 'button', class: 'primary', 'aria-keyshortcuts': 'Control+Enter' },
    icon('play'),
    'Run',
  );
  const status = h('span', { class: 'muted', role: 'status' }, 'Ctrl+Enter runs the selection, or else everything');
  const results = h(
    'div',
    { class: 'stack' },
    empty('terminal', 'Results appear here', 'Statements are spelled as in Snowflake, and run with your grants.'),
  );

  const keepPlace = () => {
    Object.assign(place, { database: database.value.trim() || 'firth', schema: splitNames(schema.value, '.') });
    sessionStorage.setItem(PLACE, JSON.stringify(place));
  };

  /** @param {Partial<SqlReply>} reply */
  function take(reply) {
    if (reply.database && reply.schema) {
      database.value = reply.database;
      schema.value = joinNames(reply.schema, '.');
      keepPlace();
    }
    show(results, warnings(reply.warnings ?? []), reply.results?.map(result));
  }

  function run() {
    const { value, selectionStart, selectionEnd } = editor;
    const [from, to] = selectionStart < selectionEnd ? [selectionStart, selectionEnd] : [0, value.length];
    const sql = value.slice(from, to);
    if (!sql.trim()) return;
    const began = performance.now();
    const work = async () => {
      keepPlace();
      show(status, 'Running…');
      /** @type {SqlReply} */
      const reply = await call('POST', 'statements', { sql, ...place });
      take(reply);
      show(status, `${counted(reply.results.length, 'result')} in ${duration((performance.now() - began) / 1000)}`);
    };
    busy(button, work, (failure) => {
      const reply = /** @type {Partial<SqlReply>} */ (failure.reply ?? {});
      take(reply);
      const done = reply.results?.length;
      show(status, done ? `Failed after ${counted(done, 'statement')}, whose effects stay` : 'Failed');
      // The server counts lines from the start of the selection.
      const error = { ...failure.problem, message: failure.message.replace(/^Line \d+, column \d+: /, '') };
      results.prepend(
        h('div', { class: 'sql-error', role: 'alert' }, problem(error), pointAt(editor, value, from, error)),
      );
    });
  }

  button.onclick = run;
  database.onchange = keepPlace;
  schema.onchange = keepPlace;
  editor.oninput = () => {
    draft = editor.value;
  };
  editor.onkeydown = (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    run();
  };
  /** @param {string} label @param {HTMLElement} input */
  const labelled = (label, input) => h('label', { class: 'filter' }, h('span', {}, label), input);
  show(
    root,
    header('SQL', { actions: [labelled('Database', database), labelled('Schema', schema)] }),
    h('div', { class: 'card editor' }, editor, h('div', { class: 'actions' }, button, status)),
    results,
  );
  editor.focus();
  await suggest(editor).catch((thrown) => show(results, problem(Failure.of(thrown).problem)));
}

/** Starts a query of the table that the URL names. A link never carries SQL itself. @param {HTMLTextAreaElement} editor */
async function suggest(editor) {
  const { table } = query();
  if (!table) return;
  setQuery({ table: null }, true);
  /** @type {Table} */
  const { sql_name } = await get(path('tables', table));
  const start = editor.value ? editor.value.length + 2 : 0;
  draft = `${editor.value}${start ? '\n\n' : ''}SELECT * FROM ${sql_name} LIMIT 100;`;
  editor.value = draft;
  if (start) editor.setSelectionRange(start, draft.length);
}

/**
 * Puts the caret at an error, and quotes its line.
 *
 * @param {HTMLTextAreaElement} editor @param {string} text as it was when sent
 * @param {number} from where the part that was sent starts @param {Problem} error
 */
function pointAt(editor, text, from, { line, column = 1 }) {
  if (!line) return null;
  const earlier = text
    .slice(from)
    .split('\n')
    .slice(0, line - 1);
  const offset = Math.min(text.length, earlier.reduce((sum, one) => sum + one.length + 1, from) + column - 1);
  if (editor.value === text) editor.setSelectionRange(offset, offset);
  const lines = text.slice(0, offset).split('\n');
  const before = lines.at(-1) ?? '';
  const [, word, after] = /^(\w+|.?)(.*)/u.exec(text.slice(offset)) ?? [];
  const where = h('span', { class: 'muted' }, `Line ${lines.length}, column ${before.length + 1}\n`);
  return h('pre', {}, where, before.slice(-200), h('mark', {}, word || ' '), after?.slice(0, 200));
}
