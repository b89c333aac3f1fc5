// A queued replay: how long pods wait, where the wait goes, and the load over time.

const WAIT_FIGURES = [
  ['wait_mean_s', 'Mean'],
  ['wait_median_s', 'Median'],
  ['wait_p95_s', '95th percentile'],
  ['wait_p99_s', '99th percentile'],
];
const MAX_GROUPS_DRAWN = 20;
const STAGE_NAMES = {
  admission: 'Waiting for room in a pool or quota',
  create: 'Being created',
  schedule: 'Waiting for a node',
  provision: 'Provisioning the volume',
  attach: 'Attaching the volume',
  ownership: 'Changing file ownership',
  pull: 'Pulling the image',
  start: 'Starting the container',
};

function addWaits(parent, view) {
  const series = view.series.filter((one) => one.waits);
  if (!series.length) return;
  const section = addSection(parent, 'waits', 'How long pods wait');
  if (series.every((one) => one.waits.wait_mean_s === 0)) {
    add(section, 'p', 'No pod that started had to wait.');
    return;
  }
  add(section, 'p', 'From arrival to ready. Each figure is taken within a run, and then averaged over seeds.', 'note');
  const [seconds, unit] = timeUnit(Math.max(...series.map((one) => one.waits.wait_p99_s)));
  addCategoryChart(section, {
    id: 'wait-percentiles',
    title: `Wait (${unit})`,
    corner: `Wait (${unit})`,
    categories: WAIT_FIGURES.map(([, name]) => name),
    series: series.map((one) => labelledBars(one, WAIT_FIGURES.map(([column]) => one.waits[column] / seconds))),
  });
  addShares(section, series);
}

// A long tail can leave the other bars too short to see, so each carries its value.
function labelledBars(series, values, position = 'top') {
  const label = { show: true, position, fontSize: 10, formatter: ({ value }) => figure(value, value < 10 ? 2 : 0) };
  return { ...barLook(series.style), name: series.name, label, data: values };
}

function addShares(section, all) {
  const [field, what] = all.some((one) => one.jobShares) ? ['jobShares', 'Jobs'] : ['podShares', 'Pods'];
  const series = all.filter((one) => one[field]);
  if (!series.length) {
    const hint = add(section, 'p', 'For the whole distribution of waits, run this and write the report again: ', 'note');
    add(hint, 'code', `${data.repeat} --keep jobs`);
    return;
  }
  const last = data.waitLimits.findIndex((_, i) => series.every((one) => one[field][i] === one[field].at(-1)));
  const limits = data.waitLimits.slice(0, Math.max(2, last + 1));
  const words = (limit) => [[86400, 'd'], [3600, 'h'], [60, 'min'], [1, 's']]
    .filter(([length]) => limit >= length).map(([length, unit]) => `${limit / length} ${unit}`)[0] ?? 'no wait';
  addCategoryChart(section, {
    id: 'wait-shares',
    title: `${what} that have started within a given wait (%)`,
    corner: 'Wait',
    categoryName: 'Wait',
    categories: limits.map(words),
    series: series.map((one) => ({ ...lineLook(one.style), name: one.name, data: one[field].slice(0, limits.length) })),
  });
}

// Waits by tenant, or by size of pod.
function addGroups(parent, view, field, title, corner, note) {
  const groups = view[field];
  if (!groups || (field === 'sizes' && !groups.waits.flat().some((wait) => wait > 0))) return;
  const section = addSection(parent, field, title, note);
  const drawn = groups.names.slice(0, MAX_GROUPS_DRAWN);
  const [seconds, unit] = timeUnit(Math.max(...groups.waits.flat()));
  const anyWait = groups.waits.flat().some((wait) => wait > 0);
  // Tenants are what a reader comes for. The table of sizes only backs its chart up.
  const inSight = field === 'tenants' || !anyWait;
  if (anyWait) {
    addCategoryChart(section, {
      id: `${field}-waits`,
      table: inSight ? null : groups.table,
      title: `Mean wait${drawn.length < groups.count ? `, for the first ${drawn.length} of ${groups.count}` : ''}`,
      corner,
      unit: `Mean wait (${unit})`,
      across: true,
      categories: drawn,
      series: view.series.map((one, i) =>
        labelledBars(one, drawn.map((_, group) => groups.waits[i][group] && groups.waits[i][group] / seconds), 'right')),
    });
  }
  if (inSight) addTable(section, groups.table);
  if (groups.names.length < groups.count) {
    add(section, 'p', `The table has the first ${groups.names.length} of ${groups.count}. The result folder has them all.`, 'note');
  }
}

function addStages(parent, view) {
  const series = view.series.filter((one) => one.stages);
  if (!series.some((one) => one.waits.wait_mean_s > 0)) return;
  const section = addSection(parent, 'stages', 'Where the wait goes',
    'The mean wait, split by stage. A stage includes the time spent queueing for it.');
  const parts = Object.entries(STAGE_NAMES)
    .map(([stage, name], style) => ({ name, style, of: (one) => one.stages[stage] }));
  addStackedChart(section, { id: 'wait-stages', corner: view.by, series, parts, unit: 'Mean wait (s)' });
}

function addLoad(parent, view) {
  const series = view.series.filter((one) => one.timeline);
  if (!series.length) return;
  const seeds = [...new Set(series.map((one) => one.timeline.seed))];
  const section = addSection(parent, 'load', 'Load over time',
    `One run each (seed ${seeds.join(', ')}). A value is the mean over the interval that starts there.`);
  const end = Math.max(...series.flatMap((one) => one.timeline.time_s));
  const [seconds, unit] = timeUnit(end);
  const figures = add(section, 'div', null, 'figures');
  [
    ['allocated_pct', 'Allocated (% of GPU capacity)'],
    ['pods_waiting', 'Pods waiting'],
    ['pods_starting', 'Pods starting up'],
    ['pods_running', 'Pods running'],
  ].filter(([column]) => series.some((one) => one.timeline[column].some((value) => value > 0)))
    .forEach(([column, title]) => addLineChart(figures, {
      id: `load-${column}`,
      title,
      xName: `Time (${unit})`,
      lines: series.map((one) => ({
        name: one.name,
        style: one.style,
        x: one.timeline.time_s.map((time) => time / seconds),
        y: one.timeline[column],
      })),
    }));
}
