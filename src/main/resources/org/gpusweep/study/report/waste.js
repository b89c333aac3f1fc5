// What stays idle, what stays unplaced, and what later phases change.

const IDLE_CAUSES = [
  { name: 'Too little GPU left', classes: ['q2_lack_gpu'],
    meaning: 'the free parts of GPUs on the node are too small or too few for the pod' },
  { name: 'Too little CPU left', classes: ['q4_lack_cpu'],
    meaning: 'the GPUs are there, but other pods have taken the CPU that goes with them' },
  { name: 'Too little of both', classes: ['q1_lack_both'],
    meaning: 'the node has neither the GPUs nor the CPU for the pod' },
  { name: 'Wrong GPU model', classes: ['no_access'],
    meaning: 'the pod does not accept this model' },
  { name: 'Pod wants no GPU', classes: ['xl_satisfied', 'xr_lack_cpu'],
    meaning: 'this share of the workload asks for CPU only' },
  { name: 'Still usable', classes: ['q3_satisfied'],
    meaning: 'not lost, since the pod would fit' },
].map((cause, style) => ({
  ...cause,
  style: cause.name === 'Still usable' ? 7 : style,
  of: (series) => cause.classes.reduce((sum, name) => sum + series.idle[name], 0),
}));

const UNUSABLE_CAUSES = [
  { name: 'Down', key: 'down', meaning: 'the node is not ready, or the GPU is not allocatable' },
  { name: 'Cordoned', key: 'cordoned', meaning: 'the node takes no new pods' },
  { name: 'Excluded', key: 'excluded', meaning: 'no GPU pod of the cluster may go to the node' },
  { name: 'No CPU', key: 'cpu', meaning: 'the node has no CPU for another GPU pod' },
  { name: 'No memory', key: 'memory', meaning: 'the node has no memory for another GPU pod' },
  { name: 'Layout', key: 'layout', meaning: 'the pieces or MIG instances that are left fit no pod' },
  { name: 'Other', key: 'other', meaning: 'pod slots, ports, anti-affinity or another resource are in the way' },
].map((cause, style) => ({ ...cause, style, of: (series) => series.usable[`unusable_${cause.key}_milli`] }));

const USABLE = { name: 'Usable', style: 7, meaning: 'more pods like the cluster’s own would fit',
  of: (series) => series.usable.usable_milli };

function addUsable(parent, view) {
  const series = view.series.filter((one) => one.usable);
  const parts = [...UNUSABLE_CAUSES, USABLE].filter((part) => series.some((one) => part.of(one) > 0));
  if (!parts.length) return;
  const section = addSection(parent, 'usable', 'Which idle GPUs can be used',
    'Physical GPUs at the end of the first pass, counted as gpusweep status counts them. '
    + 'The figures differ from those of status because each run has placed pods of its own.');
  const unusable = UNUSABLE_CAUSES.reduce((sum, cause) => sum + cause.of(series[0]), 0);
  add(section, 'p', `With ${series[0].name}, ${figure(USABLE.of(series[0]), 1)} idle GPUs are usable `
    + `and ${figure(unusable, 1)} are not.`);
  addStackedChart(section, { id: 'usable-causes', corner: view.by, series, parts, unit: 'Idle GPUs' });
  const key = add(section, 'ul', null, 'note');
  parts.forEach((part) => add(key, 'li', `${part.name}: ${part.meaning}.`));
}

function addIdle(parent, view) {
  addUsable(parent, view);
  const series = view.series.filter((one) => one.idle);
  const idleGpus = (one) => IDLE_CAUSES.reduce((sum, cause) => sum + cause.of(one), 0);
  if (!series.some((one) => idleGpus(one) > 0)) return;
  const section = addSection(parent, 'idle', 'What the idle GPUs are lost to',
    'At the end of the first pass, each idle GPU is shared out by what would stop a typical pod from using it.');
  if (series.some((one) => one.usable)) {
    add(section, 'p', 'These are the same idle GPUs as above, but here one pod is drawn at random, and its node '
      + 'rules and memory play no part. Above, a GPU is unusable only if none of the pods can use it.', 'note');
  }
  const first = series.find((one) => idleGpus(one) > 0);
  const largest = IDLE_CAUSES.reduce((a, b) => (b.of(first) > a.of(first) ? b : a));
  add(section, 'p', `With ${first.name}, ${figure(idleGpus(first), 1)} GPUs stay idle. The largest part, `
    + `${figure(largest.of(first), 1)}, is “${largest.name}”: ${largest.meaning}.`);
  addStackedChart(section, { id: 'idle-causes', corner: view.by, series, parts: IDLE_CAUSES, unit: 'Idle GPUs' });
  const key = add(section, 'ul', null, 'note');
  IDLE_CAUSES.filter((cause) => series.some((one) => cause.of(one) > 0))
    .forEach((cause) => add(key, 'li', `${cause.name}: ${cause.meaning}.`));
}

function addUnplaced(parent, view, sizeNames) {
  const series = view.series.filter((one) => one.unplaced);
  if (!series.length) return;
  const sizes = sizeNames.map((name, index) => ({ name, index }))
    .filter(({ index }) => series.some((one) => one.unplaced.pods[index] > 0));
  const section = addSection(parent, 'unplaced', 'Which pods stay unplaced');
  if (!sizes.length) {
    add(section, 'p', 'Every pod was placed.');
    return;
  }
  add(section, 'p', 'By the number of GPUs that a pod asks for, as means over seeds.', 'note');
  const figures = add(section, 'div', null, 'figures');
  [['pods', 'Unplaced pods'], ['gpus', 'GPUs that they ask for']].forEach(([measure, title]) =>
    addCategoryChart(figures, {
      id: `unplaced-${measure}`,
      title,
      corner: 'GPUs per pod',
      categoryName: 'GPUs per pod',
      categories: sizes.map((size) => size.name),
      series: series.map((one) => ({
        ...barLook(one.style),
        name: one.name,
        data: sizes.map((size) => one.unplaced[measure][size.index]),
      })),
    }));
}

function addDescheduling(parent, view) {
  const series = view.series.filter((one) => one.later);
  if (!series.some((one) => one.later.pods_evicted > 0)) return;
  const section = addSection(parent, 'descheduling', 'What descheduling buys',
    'Fragmented GPUs before the evictions, less those once the pods are placed again, as means over seeds.');
  const perPod = ({ later }) => (later.pods_evicted ? later.freed_gpus / later.pods_evicted : null);
  const figures = add(section, 'div', null, 'figures');
  [
    ['freed', 'Fragmented GPUs freed', (one) => one.later.freed_gpus],
    ['per-pod', 'GPUs freed for each evicted pod', perPod],
    ['evicted', 'Pods evicted', (one) => one.later.pods_evicted],
    ['lost', 'Evicted pods that find no place again', (one) => one.later.evicted_pods_lost],
  ].filter(([, , of]) => series.some(of)).forEach(([id, title, of]) => addCategoryChart(figures, {
    id: `descheduling-${id}`,
    title,
    corner: view.by,
    across: true,
    legend: false,
    categories: series.map((one) => one.name),
    series: [labelledBars({ name: title, style: 0 }, series.map(of), 'right')],
  }));
}

function addPhases(parent, view) {
  const series = view.series.filter((one) => one.phases);
  const names = [...new Set(series.flatMap((one) => one.phases.map((phase) => phase.name)))];
  if (names.length < 2) return;
  const section = addSection(parent, 'phases', 'Later phases',
    `The cluster at the end of each phase, as means over seeds.${view.metric.afterFirstPass ? '' : ' The ranking uses the first.'}`);
  const figures = add(section, 'div', null, 'figures');
  [
    ['allocated_pct', 'Allocated (% of GPU capacity)'],
    ['fragmented_pct', 'Fragmented (% of GPU capacity)'],
    ['pods_placed', 'Pods placed in the phase'],
    ['pods_unplaced', 'Pods left unplaced in the phase'],
  ].forEach(([column, title]) => addCategoryChart(figures, {
    id: `phases-${column}`,
    title,
    corner: 'Phase',
    categories: names,
    across: true,
    scale: true,
    series: series.map((one) => ({
      ...dotLook(one.style),
      name: one.name,
      data: names.map((name) => one.phases.find((phase) => phase.name === name)?.[column] ?? null),
    })),
  }));
}
