// Allocation and fragmentation against arrived demand.

// Until pods are refused, all policies allocate the same. Gives a round percentage just before that.
function startOfDifference(lines) {
  const parted = lines.flatMap((line) => line.x.filter((x, i) => x - line.y[i] > 2));
  const last = Math.max(...lines.flatMap((line) => line.x));
  const from = 10 * Math.floor((Math.min(...parted) - 5) / 10);
  return parted.length && from > 0 && last - from >= 15 ? from : 0;
}

function addCurves(parent, view) {
  const series = view.series.filter((one) => one.curves);
  if (!series.length) return;
  const lines = (column) => series.map((one) => ({
    name: one.name,
    style: one.style,
    x: one.curves.arrived_pct,
    y: one.curves[column].mean,
    low: one.curves[column].min,
    high: one.curves[column].max,
  }));
  const bands = series.some((one) => one.seeds > 1)
    ? ' Lines are means over seeds, and bands run from the lowest seed to the highest.' : '';
  const section = addSection(parent, 'curves', 'As demand arrives',
    `Fragmented GPUs are idle ones that the workload's typical pods cannot use.${bands}`);
  const figures = add(section, 'div', null, 'figures');
  const xName = 'Arrived demand (% of GPU capacity)';
  const allocated = lines('allocated_pct');
  const from = view.metric.column === 'allocated_pct' ? startOfDifference(allocated) : 0;
  addLineChart(figures, {
    id: 'allocated',
    title: `Allocated (% of GPU capacity)${from ? ', from where pods start to be refused' : ''}`,
    xName,
    lines: allocated,
    from,
    scale: from > 0,
  });
  addLineChart(figures, {
    id: 'fragmented',
    title: 'Fragmented (% of GPU capacity)',
    xName,
    lines: lines('fragmented_pct'),
  });
}
