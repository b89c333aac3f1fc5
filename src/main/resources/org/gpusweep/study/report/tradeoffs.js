// Cost against waits: which settings no other beats on both, and what their cost pays for.

function addFrontier(section, frontier, id) {
  const { points, measure, goal } = frontier;
  const dots = (some) => some.map((point) => ({ name: point.name, value: point.at }));
  const names = [...new Set(points.map((point) => point.series))];
  const groups = names.length > COLOURS.length ? [points] : names.map((name) => points.filter((point) => point.series === name));
  const series = groups.map((own) => ({
    ...dotLook(own[0].style),
    name: groups.length > 1 ? own[0].series : 'Settings',
    data: dots(own),
  }));
  const edge = {
    type: 'line',
    name: 'Not beaten',
    color: MUTED,
    symbol: 'emptyCircle',
    symbolSize: 18,
    z: 1,
    lineStyle: { width: 1.5, type: 'solid' },
    data: dots(points.filter((point) => point.unbeaten)),
  };
  const limit = goal && {
    type: 'line',
    data: [],
    markLine: {
      silent: true,
      symbol: 'none',
      lineStyle: { color: MUTED },
      label: { formatter: 'goal', position: 'insideEndTop' },
      data: [{ [goal.column === 'cost' ? 'yAxis' : 'xAxis']: goal.bound }],
    },
  };
  addChart(section, {
    id,
    title: 'Cost',
    xName: measure.title,
    height: 320,
    legend: [...series, edge],
    option: () => ({
      xAxis: valueAxis({ scale: true }),
      yAxis: valueAxis({ scale: true }),
      series: [...series, edge, ...(limit ? [limit] : [])],
      tooltip: { formatter: (item) => tip(item.name, [['Cost', figure(item.value[1])], [measure.title, figure(item.value[0])]]) },
    }),
    numbers: () => ({
      header: ['Setting', 'Cost', measure.title],
      rows: points.map((point) => [point.name, figure(point.at[1]), figure(point.at[0])]),
    }),
  });
}

function addTradeOffs(parent, frontiers) {
  frontiers.forEach((frontier, index) => {
    const section = addSection(parent, `trade-offs-${index}`, frontier.title, frontier.note);
    if (frontier.answer) add(section, 'p', frontier.answer);
    addFrontier(section, frontier, `frontier-${index}`);
    addTable(section, frontier.table);
    addStackedChart(section, {
      id: `cost-parts-${index}`,
      corner: 'Setting',
      unit: 'Cost, by what it pays for',
      series: frontier.points.filter((point) => point.listed),
      parts: ['Allocated', 'Idle, but usable', 'Stranded or booting']
        .map((name, part) => ({ name, style: [0, 2, 1][part], of: (point) => point.parts[part] })),
    });
  });
}
