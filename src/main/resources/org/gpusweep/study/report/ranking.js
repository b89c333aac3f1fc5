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

function addDifferences(section, view, baseline) {
  const series = view.series.filter((one) => one.difference);
  if (view.by === 'Setting' || series.length < 2) return;
  const { differenceUnit, better } = view.metric;
  const hasIntervals = series.some((one) => one.difference.low != null);
  addChart(section, {
    id: 'differences',
    title: `Difference from ${baseline}, seed by seed${hasIntervals ? ', with 95% intervals' : ''}`,
    height: 70 + 28 * series.length,
    option: {
      xAxis: valueAxis(`${view.metric.label}: difference in ${differenceUnit} (${better} is better)`),
      yAxis: nameAxis(series.map((one) => one.name), { inverse: true, axisLine: { lineStyle: { color: MUTED } } }),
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
          const { name, difference: { mean, low, high }, verdict } = series[dataIndex];
          const interval = low == null ? [] : [['95% interval', `${figure(low)} to ${figure(high)}`]];
          return tip(`${name}: ${verdict}`, [[`Mean (${differenceUnit})`, figure(mean)], ...interval]);
        },
      },
    },
  });
}

function addRanking(parent, view, baseline) {
  const section = addSection(parent, 'ranking', 'Ranking');
  addTable(section, view.table);
  view.table.notes.forEach((note) => add(section, 'p', note, 'note'));
  addDifferences(section, view, baseline);
}
