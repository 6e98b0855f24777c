import { connectionForm } from './forms/connection.js';
import { databaseForm } from './forms/database.js';
import { linkForm } from './forms/link.js';
import { mappingForm } from './forms/mapping.js';
import { pipelineForm } from './forms/pipeline.js';
import { tableForm } from './forms/table.js';
import { volumeForm } from './forms/volume.js';
import { show } from './lib/dom.js';
import { setTitle } from './lib/router.js';
import { isAdministrator } from './lib/session.js';
import { accessPage } from './pages/access.js';
import { consolePage } from './pages/console.js';
import { connectionsPage, databasesPage, linksPage, volumesPage } from './pages/definitions.js';
import { granteePage } from './pages/grantee.js';
import { jobPage } from './pages/job.js';
import { jobsPage } from './pages/jobs.js';
import { runPage } from './pages/run.js';
import { runsPage } from './pages/runs.js';
import { tablePage } from './pages/table.js';
import { tablesPage } from './pages/tables.js';
import { forbidden, notFound } from './parts/states.js';

/** @import { View } from './lib/router.js' */
/** @typedef {(view: View) => unknown} Page */

/** @type {Record<string, Page>} */
const EVERYONE = {
  '': tablesPage,
  tables: tablesPage,
  'tables/*': tablePage,
  runs: runsPage,
  'runs/*': runPage,
  mappings: (view) => jobsPage(view, 'mapping'),
  'mappings/*': (view) => jobPage(view, 'mapping'),
  'mappings/*/edit': mappingForm,
  'new/mapping': mappingForm,
  pipelines: (view) => jobsPage(view, 'pipeline'),
  'pipelines/*': (view) => jobPage(view, 'pipeline'),
  'pipelines/*/edit': pipelineForm,
  sql: consolePage,
};

/** The server refuses the same. This only spares others a form that cannot work. @type {Record<string, Page>} */
const ADMINISTRATOR = {
  volumes: volumesPage,
  connections: connectionsPage,
  links: linksPage,
  databases: databasesPage,
  access: accessPage,
  'users/*': (view) => granteePage(view, 'user'),
  'roles/*': (view) => granteePage(view, 'role'),
  'new/table': tableForm,
  'new/volume': volumeForm,
  'new/connection': connectionForm,
  'new/link': linkForm,
  'new/database': databaseForm,

  'new/pipeline': pipelineForm,
};

/** @param {string[]} segments @returns {{ page: Page, name: string, place: string }} */
export function route(segments) {
  const [first = 'tables', second = ''] = segments;
  const isNew = first === 'new';
  const pattern = segments.map((segment, index) => (index === 1 && !isNew ? '*' : segment)).join('/');
  const place = isNew ? `${second}s` : first === 'users' || first === 'roles' ? 'access' : first;
  return { page: find(pattern), name: isNew ? '' : second, place };
}

/** @param {string} pattern @returns {Page} */
function find(pattern) {
  const pages = isAdministrator() ? { ...EVERYONE, ...ADMINISTRATOR } : EVERYONE;
  const known = Object.hasOwn(ADMINISTRATOR, pattern);
  return (
    new Map(Object.entries(pages)).get(pattern) ??
    ((view) => {
      setTitle(known ? 'Not allowed' : 'Not found');
      show(view.root, known ? forbidden() : notFound());
    })
  );
}
