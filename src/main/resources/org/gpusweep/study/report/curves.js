// Allocation and fragmentation against arrived demand.

// Policies allocate much the same until the cluster is nearly full, so the start would only hide
// their differences. Gives a round percentage some way before the best line levels off.
function startOfInterest(lines) {
  const top = Math.max(...lines.flatMap((line) => line.y));
  const from = 10 * Math.floor((top - 20) / 10);
  const enough = lines.every((line) => line.x.filter((x) => x >= from).length >= 10);
  return lines.length > 1 && from > 0 && enough ? from : 0;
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
  const section = addSection(parent, 'curves', 'As demand arrives',
    `Fragmented GPUs are idle ones that the workload's typical pods cannot use.${bands}`);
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
  });
  addLineChart(figures, {
    id: 'fragmented',
    title: 'Fragmented (% of GPU capacity)',
    xName,
    lines: lines('fragmented_pct'),
  });
}
