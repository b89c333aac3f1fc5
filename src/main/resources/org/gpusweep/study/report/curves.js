// Allocation and fragmentation against arrived demand.

// Policies allocate much the same until the cluster is nearly full, so the start would only hide
// their differences. Gives a round percentage some way before the best line levels off.
function startOfInterest(lines) {
  const top = Math.max(...lines.flatMap((line) => line.y));
  const from = 10 * Math.floor((top - 20) / 10);
  const enough = lines.every((line) => line.x.filter((x) => x >= from).length >= 10);
  return lines.length > 1 && from > 0 && enough ? from : 0;
}

// Settings side by side may each have their own, and one that no demand reaches would only squash the lines.
function ceilingOf(series) {
  const { ceiling } = series[0];
  const shared = series.every((one) => one.ceiling === ceiling);
  return shared && series.some((one) => one.curves.arrived_pct.at(-1) >= ceiling) ? ceiling : null;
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
    ? ' Lines are means over seeds, as far as every seed gets, and bands run from the lowest seed to the highest.' : '';
  const ceiling = ceilingOf(series);
  const limit = ceiling == null ? '' : ' The ceiling is the most that any placement could allocate of this mix of GPU requests,'
    + ' in its proportions. A run can pass it by turning awkward pods away.';
  const section = addSection(parent, 'curves', 'As demand arrives',
    `Fragmented GPUs are idle ones that the workload's typical pods cannot use.${bands}${limit}`);
  const figures = add(section, 'div', null, 'figures');
  const xName = 'Arrived demand (% of GPU capacity)';
  const allocated = lines('allocated_pct');
  const from = view.metric.column === 'allocated_pct' ? startOfInterest(allocated) : 0;
  addLineChart(figures, {
    id: 'allocated',
    title: `Allocated (% of GPU capacity)${from ? `, from ${from}% arrived` : ''}`,
    xName,
    lines: allocated,
    from,
    scale: from > 0,
    level: ceiling == null ? null : { name: `Ceiling, ${figure(ceiling)}%`, y: ceiling },
  });
  addLineChart(figures, {
    id: 'fragmented',
    title: 'Fragmented (% of GPU capacity)',
    xName,
    lines: lines('fragmented_pct'),
  });
}
