// A queued replay: how long pods wait, where the wait goes, and the load over time.

const WAIT_FIGURES = [
  ['wait_mean_s', 'Mean'],
  ['wait_median_s', 'Median'],
  ['wait_p95_s', '95th percentile'],
  ['wait_p99_s', '99th percentile'],
];
const STAGE_NAMES = {
  admission: 'Waiting for room in the pool',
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
  addCategoryChart(section, {
    id: 'wait-percentiles',
    title: 'Wait (s)',
    corner: 'Wait (s)',
    categories: WAIT_FIGURES.map(([, name]) => name),
    series: series.map((one) => ({
      ...barLook(one.style),
      name: one.name,
      // A long tail can leave the median's bar too short to see.
      label: { show: series.length <= 7, position: 'top', fontSize: 10, formatter: ({ value }) => figure(value, value < 10 ? 1 : 0) },
      data: WAIT_FIGURES.map(([column]) => one.waits[column]),
    })),
  });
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
    `One run each (seed ${seeds.join(', ')}). A point is the mean over the interval that starts there.`);
  const end = Math.max(...series.flatMap((one) => one.timeline.time_s));
  const [seconds, unit] = [[86400, 'days'], [3600, 'hours'], [60, 'minutes']]
    .find(([length]) => end >= 5 * length) || [1, 'seconds'];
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
