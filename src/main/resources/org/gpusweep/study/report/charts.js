// What all charts share. A series differs from the others in marker and dash as well as in colour.

// Okabe and Ito's palette for colour-blind readers, with grey in place of its faint yellow.
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#222222', '#56b4e9', '#808080'];
const MARKERS = ['circle', 'rect', 'triangle', 'diamond', 'emptyCircle', 'emptyRect', 'emptyTriangle'];
const DASHES = ['solid', [8, 4], [2, 3], [10, 3, 2, 3], [4, 4]];
const HATCH = 'rgba(255, 255, 255, 0.6)';
const PATTERNS = [
  { symbol: 'none' },
  { dashArrayX: [1, 0], dashArrayY: [2, 5], rotation: Math.PI / 4 },
  { symbol: 'circle', dashArrayX: [[6, 6], [0, 6, 6, 0]], dashArrayY: [6, 0], symbolSize: 0.6 },
  { dashArrayX: [1, 0], dashArrayY: [2, 5], rotation: -Math.PI / 4 },
  { dashArrayX: [1, 0], dashArrayY: [2, 4] },
  { dashArrayX: [2, 4], dashArrayY: [1, 0] },
  { dashArrayX: [[4, 4], [0, 4, 4, 0]], dashArrayY: [4, 0] },
];
const MUTED = '#556070';

const colourOf = (style) => COLOURS[style % COLOURS.length];

function lineLook(style) {
  return {
    type: 'line',
    color: colourOf(style),
    symbol: MARKERS[style % MARKERS.length],
    symbolSize: 8,
    lineStyle: { width: 1.8, type: DASHES[style % DASHES.length] },
  };
}

function dotLook(style) {
  return { ...lineLook(style), symbolSize: 10, showAllSymbol: true, lineStyle: { width: 0 } };
}

function barLook(style) {
  const decal = { color: HATCH, ...PATTERNS[style % PATTERNS.length] };
  return { type: 'bar', color: colourOf(style), barMaxWidth: 30, itemStyle: { decal } };
}

function valueAxis(name, more) {
  return {
    type: 'value',
    name,
    nameLocation: 'middle',
    nameGap: 28,
    nameTextStyle: { color: MUTED },
    splitLine: { lineStyle: { color: '#e8ecf1' } },
    ...more,
  };
}

function nameAxis(names, more) {
  return {
    type: 'category',
    data: names,
    axisTick: { show: false },
    axisLabel: { interval: 0, color: '#1c2430', formatter: (name) => shorten(name, 44) },
    ...more,
  };
}

// A tooltip as elements: ECharts would read a string as HTML. rows: [name, value].
function tip(title, rows) {
  const box = document.createElement('div');
  box.className = 'tip';
  add(box, 'strong', title);
  rows.forEach(([name, value]) => {
    const row = add(box, 'div');
    add(row, 'span', name);
    add(row, 'span', value);
  });
  return box;
}

// A generous guess, since ECharts does not make room for a legend that wraps.
function legendHeight(names, width) {
  let rows = names.length ? 1 : 0;
  let used = 0;
  names.forEach((name) => {
    const item = 50 + 6.8 * shorten(name, 60).length;
    if (used > 0 && used + item > width) [rows, used] = [rows + 1, 0];
    used += item;
  });
  return 24 * rows;
}

// chart: {id, title, height, legend: names, option, numbers: () => table, renderer}
function addChart(parent, chart) {
  const box = add(parent, 'figure');
  if (chart.title) add(box, 'figcaption', chart.title);
  const element = add(box, 'div', null, 'chart');
  element.id = chart.id;
  element.setAttribute('role', 'img');
  element.setAttribute('aria-label', chart.title || parent.closest('section').firstChild.textContent);
  if (chart.numbers) {
    const details = add(box, 'details');
    add(details, 'summary', 'Show the numbers');
    details.addEventListener('toggle', () => addTable(details, chart.numbers()), { once: true });
  }
  element.chart = chart;
}

// Separate from addChart, because a chart's width is known only when its neighbours are there.
function drawCharts(root) {
  root.querySelectorAll('.chart').forEach((element) => {
    const { height, legend = [], option, renderer = 'svg' } = element.chart;
    const top = legendHeight(legend, element.clientWidth);
    element.style.height = `${height + top}px`;
    const instance = echarts.getInstanceByDom(element) || echarts.init(element, null, { renderer });
    instance.resize();
    instance.setOption({
      animation: false,
      legend: { show: top > 0, data: legend, left: 0, itemWidth: 28, formatter: (name) => shorten(name, 60) },
      grid: { top: top + 16, left: 8, right: 24, bottom: 26, containLabel: true },
      ...option,
      tooltip: { confine: true, transitionDuration: 0, ...option.tooltip },
    });
  });
}

function clearCharts(root) {
  root.querySelectorAll('.chart').forEach((element) => echarts.dispose(element));
  root.replaceChildren();
}

// A chart of named series over named categories. series: [{name, data, ...look}]
function addCategoryChart(parent, chart) {
  const { id, title, corner, categoryName, categories, series, unit, across = false, scale = false } = chart;
  const names = nameAxis(categories, { inverse: across, name: categoryName, nameLocation: 'middle', nameGap: 28 });
  if (!across && categories.length > 12) names.axisLabel.interval = 'auto';
  const values = valueAxis(unit, { scale });
  addChart(parent, {
    id,
    title,
    height: across ? 70 + (categories.length > 12 ? 26 : 34) * categories.length : 280,
    legend: series.map((one) => one.name),
    option: {
      xAxis: across ? values : names,
      yAxis: across ? { ...names, splitLine: { show: scale, lineStyle: { color: '#e8ecf1' } } } : values,
      series,
      tooltip: {
        trigger: 'axis',
        axisPointer: { type: 'shadow' },
        formatter: (items) => tip(items[0].name, items.map((item) => [item.seriesName, figure(item.value)])),
      },
    },
    numbers: () => ({
      header: [corner, ...series.map((one) => one.name)],
      rows: categories.map((name, i) => [name, ...series.map((one) => figure(one.data[i]))]),
    }),
  });
}

// One bar for each of the view's series, split into parts: [{name, style, of: (series) => number}].
function addStackedChart(parent, { id, corner, series, parts, unit }) {
  addCategoryChart(parent, {
    id,
    corner,
    unit,
    across: true,
    categories: series.map((one) => one.name),
    series: parts
      .map((part) => ({ ...barLook(part.style), name: part.name, stack: 'all', data: series.map(part.of) }))
      .filter((part) => part.data.some((value) => value > 0)),
  });
}
