// The cluster's GPUs at the end of one run: a column of cells for each node.

// Darker with more idle, so the map reads in grey as well.
const MAP_SHADES = [
  { value: 0, label: 'Fully allocated', color: '#dbe7f1' },
  { gt: 0, lt: 500, label: 'Under half idle', color: '#f3b04e' },
  { gte: 500, lt: 1000, label: 'Half or more idle', color: '#c4500a' },
  { value: 1000, label: 'Wholly idle', color: '#3a1500' },
];

// Big nodes first, the most idle first among equals, in rows that wrap. Gives [x, y, free, node, device].
function mapCells(nodes, columns) {
  const idle = (node) => node.free.reduce((sum, free) => sum + free, 0);
  const sorted = nodes.map((node, index) => ({ ...node, index }))
    .sort((a, b) => b.free.length - a.free.length || idle(b) - idle(a));
  const cells = [];
  let top = 0;
  for (let start = 0; start < sorted.length; start += columns) {
    sorted.slice(start, start + columns).forEach((node, x) =>
      node.free.forEach((free, device) => cells.push([x, top + device, free, node.index, device])));
    top += sorted[start].free.length + 1;
  }
  return { cells, rows: top - 1 };
}

function addMapChart(parent, map) {
  const columns = map.nodes.length > 300 ? 120 : 60;
  const nodes = map.nodes.map(([name, model, cpu, ...free]) => ({ name, model, cpu, free }));
  const { cells, rows } = mapCells(nodes, columns);
  const hidden = (count) => ({ type: 'category', show: false, data: [...Array(count).keys()] });
  const part = map.nodes.length < map.gpuNodes ? `, the first ${map.nodes.length} of ${map.gpuNodes} nodes by name` : '';
  addChart(parent, {
    id: 'gpus',
    title: `Seed ${map.seed}${part}`,
    height: 48 + rows * (1080 / columns),
    renderer: 'canvas',
    option: {
      grid: { top: 40, left: 0, right: 0, bottom: 8 },
      xAxis: hidden(columns),
      yAxis: { ...hidden(rows), inverse: true },
      visualMap: { type: 'piecewise', dimension: 2, pieces: MAP_SHADES, orient: 'horizontal', left: 0, top: 4, hoverLink: false },
      series: [{ type: 'heatmap', data: cells, progressive: 0, itemStyle: { borderColor: '#fff', borderWidth: 1 } }],
      tooltip: {
        formatter: ({ value: [, , free, index, device] }) => {
          const node = nodes[index];
          return tip(node.name, [
            ['Model', node.model],
            [`GPU ${device}`, `${figure(free / 10)}% idle`],
            ['Free CPU cores', figure(node.cpu / 1000)],
          ]);
        },
      },
    },
  });
}

function addMap(parent, view) {
  const series = view.series.filter((one) => one.map && one.map.nodes.length);
  const leftOut = view.series.some((one) => one.mapLeftOut);
  if (!series.length && !leftOut) return;
  const section = addSection(parent, 'map', 'Map of the GPUs',
    'After the last phase. A column of cells is a node, and a cell is one of its GPUs.');
  if (leftOut) {
    add(section, 'p', 'Some maps are left out to keep this page small. The nodes table has them all.', 'note');
  }
  if (!series.length) return;
  const chooser = add(section, 'p');
  const holder = add(section, 'div');
  addSelect(chooser, 'map-series', view.by, series.map((one) => one.name), (index) => {
    clearCharts(holder);
    addMapChart(holder, series[index].map);
    drawCharts(holder);
  });
  addMapChart(holder, series[0].map);
}
