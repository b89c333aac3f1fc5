// Lays a cluster's status out from the embedded data.

const { status } = data;
const priced = 'cost_per_hour' in status;
const causesOf = (account) => Object.entries(account.unusable).filter(([, gpus]) => gpus > 0)
  .map(([cause, gpus]) => `${figure(gpus)} ${cause}`).join(', ');

// columns: [heading, row => cell], or false for none
function addRows(id, title, rows, columns) {
  if (!rows.length) return;
  const shown = columns.filter(Boolean);
  addTable(addSection(main, id, title), {
    header: shown.map(([heading]) => heading),
    rows: rows.map((row) => shown.map(([, cell]) => cell(row)).map((cell) => (typeof cell === 'number' ? figure(cell) : cell))),
  });
}

const byNamespace = status.by === 'namespace';
addRows('groups', `By ${status.by}`, status.groups, [
  [status.by, (row) => row.name || '(none)'],
  !byNamespace && ['Nodes', (row) => row.nodes],
  !byNamespace && ['GPUs', (row) => row.gpus],
  ['Allocated', (row) => row.allocated],
  byNamespace && ['Pending', (row) => row.pending],
  byNamespace && priced && ['Allocated, cost per hour', (row) => row.cost_per_hour.allocated],
  !byNamespace && ['Usable', (row) => row.usable],
  !byNamespace && ['Unusable', (row) => row.unusable_total],
  !byNamespace && priced && ['Unusable, cost per hour', (row) => row.cost_per_hour.unusable_total],
  !byNamespace && ['Because of', causesOf],
]);
if (data.map.nodes.length) addMapFigure(addSection(main, 'map', 'Map of the GPUs', MAP_NOTE), data.map, 'The cluster as it was saved');
addRows('nodes', 'Nodes to look at', status.nodes_to_look_at, [
  ['Node', (row) => row.name],
  ['Unusable GPUs', causesOf],
  ['Free CPU cores', (row) => row.cpu_free_milli / 1000],
  ['Free GiB', (row) => row.memory_free_bytes / 2 ** 30],
  ['Largest pod', (row) => row.largest_pod],
]);
const sum = (jobs, field) => jobs.reduce((total, job) => total + job[field], 0);
const byReason = new Map(status.pending.jobs.map((job) => [job.reason, []]));
status.pending.jobs.forEach((job) => byReason.get(job.reason).push(job));
addRows('pending', 'What waits, and why', [...byReason.values()], [
  ['Jobs', ([job, ...more]) => `${job.kind} ${job.namespace}/${job.name}${more.length ? ` and ${more.length} more` : ''}`],
  ['Pods', (jobs) => sum(jobs, 'pods')],
  ['GPUs', (jobs) => sum(jobs, 'gpus')],
  ['Reason', ([job]) => job.reason],
]);
addRows('warnings', 'Warnings', status.warnings, [['Warning', (text) => text]]);
if (status.warnings.length) add(header, 'p', 'There are warnings at the end of the page.', 'alert');
finishPage('Written');
