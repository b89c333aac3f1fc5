// The ranking, and each policy's paired difference from the baseline.

function intervalSeries(series) {
  return {
    type: 'custom',
    silent: true,
    encode: { x: [1, 2], y: 0 },
    data: series.flatMap((one, row) =>
      (one.difference.low == null ? [] : [[row, one.difference.low, one.difference.high]])),
    renderItem: (item, api) => {
      const [left, y] = api.coord([api.value(1), api.value(0)]);
      const [right] = api.coord([api.value(2), api.value(0)]);
      const points = [[left, y - 6], [left, y + 6], [left, y], [right, y], [right, y - 6], [right, y + 6]];
      return { type: 'polyline', shape: { points }, style: { stroke: '#1c2430', lineWidth: 1.4, fill: null } };
    },
  };
}

function addDifferences(section, view) {
  const given = view.series.filter((one) => one.difference);
  if (view.by === 'Setting' || given.length < 2) return;
  const { differenceUnit, better } = view.metric;
  const largest = Math.max(...given.map((one) => Math.abs(one.difference.mean)));
  const [size, unit] = differenceUnit === 'seconds' ? timeUnit(largest) : [1, differenceUnit];
  const scaled = ([part, value]) => [part, value == null ? null : value / size];
  const series = given.map((one) => ({ ...one, difference: Object.fromEntries(Object.entries(one.difference).map(scaled)) }));
  const hasIntervals = series.some((one) => one.difference.low < one.difference.high);
  const interval = ({ low, high }) => (low < high ? `${figure(low)} to ${figure(high)}` : '');
  addChart(section, {
    id: 'differences',
    title: `Difference from ${data.baseline}, seed by seed${hasIntervals ? ', with 95% intervals' : ''}`,
    xName: `${view.metric.label}: difference${unit ? ` in ${unit}` : ''} (${better} is better)`,
    height: 46 + 34 * series.length,
    option: (width) => ({
      xAxis: valueAxis({ splitNumber: width < NARROW_PX ? 3 : 5 }),
      yAxis: nameAxis(series.map((one) => one.name), 0.36 * width, { inverse: true, axisLine: { lineStyle: { color: MUTED } } }),
      series: [
        {
          type: 'scatter',
          symbolSize: 11,
          z: 3,
          data: series.map((one) => ({
            value: one.difference.mean,
            symbol: lineLook(one.style).symbol,
            itemStyle: { color: colourOf(one.style), opacity: 1 },
          })),
        },
        intervalSeries(series),
      ],
      tooltip: {
        formatter: ({ dataIndex }) => {
          const { name, difference, verdict } = series[dataIndex];
          const rows = [['Mean', `${figure(difference.mean)} ${unit}`], ['95% interval', interval(difference)]];
          return tip(`${name}: ${verdict}`, rows.filter(([, value]) => value));
        },
      },
    }),
    numbers: () => ({
      header: [view.by, `Mean difference${unit ? `, ${unit}` : ''}`, '95% interval', 'Verdict'],
      rows: series.map((one) => [one.name, figure(one.difference.mean), interval(one.difference), one.verdict]),
    }),
  });
}

function addRanking(parent, view) {
  const section = addSection(parent, 'ranking', 'Ranking', [
    'Figures are means over seeds, the random draws that every row shares.',
    view.table.header.some((heading) => heading.includes('points')) ? 'A point is 1% of the cluster’s GPUs.' : '',
    view.table.header.some((heading) => heading.includes('p95')) ? 'p95 is the wait that 95% stay within.' : '',
  ].join(' '));
  addTable(section, view.table);
  addDifferences(section, view);
  const known = view.series.filter((one) => Object.hasOwn(data.policies, one.name));
  if (!known.length) return;
  const key = add(section, 'ul', null, 'note');
  known.forEach((one) => add(key, 'li', `${one.name}: ${data.policies[one.name]}`));
}
