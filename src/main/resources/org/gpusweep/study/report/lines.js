// Line charts over a numeric axis, with markers that set the lines apart and optional bands.

// line: {name, style, x, y, low, high, step}
function lineSeries(line, index, count) {
  const gap = Math.ceil(line.x.length / 10);
  const marked = (i) => i % gap === Math.floor((index * gap) / count);
  return {
    ...lineLook(line.style),
    name: line.name,
    showAllSymbol: true,
    data: line.x.map((x, i) => ({ value: [x, line.y[i]], symbolSize: marked(i) ? 8 : 0 })),
  };
}

// Shares its line's name, so the legend hides both together.
function bandSeries(line) {
  const edge = (values) => line.x.map((x, i) => [x, values[i]]);
  const outline = [...edge(line.low), ...edge(line.high).reverse()];
  return {
    type: 'custom',
    name: line.name,
    silent: true,
    clip: true,
    z: 1,
    data: outline,
    renderItem: (item, api) => {
      if (item.context.drawn) return null;
      item.context.drawn = true;
      return {
        type: 'polygon',
        shape: { points: outline.map((point) => api.coord(point)) },
        style: { fill: colourOf(line.style), opacity: 0.16 },
      };
    },
  };
}

function lineValue(line, x) {
  const i = line.x.indexOf(x);
  if (i < 0) return '';
  const spread = line.low && line.low[i] < line.high[i];
  return figure(line.y[i]) + (spread ? ` (${figure(line.low[i])} to ${figure(line.high[i])})` : '');
}

// A named line across the chart. Unlike a mark line, a series makes the axis reach it.
function levelSeries({ name, y }, from) {
  return {
    type: 'custom',
    silent: true,
    data: [[from, y]],
    renderItem: ({ coordSys }, api) => {
      const [left, height] = api.coord([from, y]);
      const shape = { x1: left, y1: height, x2: coordSys.x + coordSys.width, y2: height };
      return {
        type: 'group',
        children: [
          { type: 'line', shape, style: { stroke: '#1c2430', lineDash: [2, 3] } },
          { type: 'text', style: { text: name, x: left + 6, y: height - 11, verticalAlign: 'middle', fill: '#1c2430' } },
        ],
      };
    },
  };
}

// from: the left edge, if the start is to be left out; level: {name, y}
function addLineChart(parent, { id, title, xName, lines, from = 0, scale = false, level = null }) {
  const shown = lines.map((line) => {
    const cut = (values) => values && values.filter((_, i) => line.x[i] >= from);
    return { ...line, x: cut(line.x), y: cut(line.y), low: cut(line.low), high: cut(line.high) };
  });
  addChart(parent, {
    id,
    title,
    xName,
    height: 280,
    legend: shown.map((line) => ({ ...lineLook(line.style), name: line.name })),
    option: () => ({
      xAxis: valueAxis({ min: from, max: 'dataMax', axisLabel: { hideOverlap: true, showMaxLabel: false, formatter: (x) => figure(x, 1) } }),
      yAxis: valueAxis({ scale }),
      series: [
        ...shown.map((line, index) => lineSeries(line, index, shown.length)),
        ...shown.filter((line) => line.low).map(bandSeries),
        ...(level ? [levelSeries(level, from)] : []),
      ],
      tooltip: {
        trigger: 'axis',
        formatter: ([{ value: [x] }]) =>
          tip(`${xName}: ${figure(x)}`, shown.map((line) => [line.name, lineValue(line, x)])),
      },
    }),
    numbers: () => ({
      header: [xName, ...shown.map((line) => line.name)],
      rows: [...new Set(shown.flatMap((line) => line.x))]
        .sort((a, b) => a - b)
        .map((x) => [figure(x), ...shown.map((line) => lineValue(line, x))]),
    }),
  });
}
