// What all charts share. Titles, legends and the names of axes are text of the page, so that they
// wrap on a phone and can be reached by keyboard.

const CHARACTER_PX = 6.6;
const NARROW_PX = 520;
const SAVED_PX = 900;

function valueAxis(more) {
  return {
    type: 'value',
    axisLabel: { hideOverlap: true, formatter: (value) => figure(value, 4) },
    splitLine: { lineStyle: { color: '#e8ecf1' } },
    ...more,
  };
}

// At most three lines of about so many characters.
function wrap(text, length) {
  const lines = shorten(text, 3 * length - 4).match(new RegExp(`.{1,${length}}(?:$|(?<=[ _/-])|(?= ))|.{${length}}`, 'gu')) ?? [];
  return lines.map((line) => line.trim()).join('\n');
}

// room: the pixels that a name may take across
function nameAxis(names, room, more) {
  const length = Math.max(8, Math.floor(room / CHARACTER_PX));
  return {
    type: 'category',
    data: names,
    axisTick: { show: false },
    axisLabel: { interval: 0, lineHeight: 13, color: '#1c2430', formatter: (name) => wrap(name, length) },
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

function addLegend(box, chart) {
  const legend = add(box, 'div', null, 'legend');
  legend.setAttribute('role', 'group');
  legend.setAttribute('aria-label', 'Series to show');
  chart.legend.forEach((series) => {
    const button = addButton(legend, null, () => {
      chart.shown[series.name] = !chart.shown[series.name];
      button.setAttribute('aria-pressed', chart.shown[series.name]);
      drawCharts(box);
    });
    chart.shown[series.name] = true;
    button.setAttribute('aria-pressed', true);
    addSwatch(button, series);
    add(button, 'span', series.name);
  });
}

// chart: {id, title, xName, height, legend: series, option: (width) => option, numbers: () => table}
function addChart(parent, given) {
  const chart = { legend: [], shown: Object.create(null), ...given };
  const box = add(parent, 'figure');
  if (chart.title) add(box, 'figcaption', chart.title);
  chart.title ??= parent.closest('section').firstChild.textContent;
  if (chart.legend.length) addLegend(box, chart);
  const element = add(box, 'div', null, 'chart');
  element.id = chart.id;
  element.setAttribute('role', 'img');
  element.setAttribute('aria-label', `${chart.title}. Its numbers follow.`);
  element.draw = () => {
    element.style.height = `${chart.height}px`;
    const instance = echarts.getInstanceByDom(element) || echarts.init(element, null, { renderer: 'svg' });
    instance.resize();
    instance.setOption(optionOf(chart, element.clientWidth), true);
    // Paper has another width than the screen, and a view box lets the drawing follow it.
    element.querySelector('svg').setAttribute('viewBox', `0 0 ${instance.getWidth()} ${chart.height}`);
  };
  if (chart.xName) add(box, 'div', chart.xName, 'x-name');
  addTools(box, chart.id, chart.title, () => savedChart(chart), chart.numbers);
}

function optionOf(chart, width) {
  const option = chart.option(width);
  return {
    animation: false,
    legend: { show: false, selected: { ...chart.shown } },
    grid: { top: 18, left: 8, right: 28, bottom: 4, containLabel: true },
    ...option,
    tooltip: { confine: true, transitionDuration: 0, ...option.tooltip },
  };
}

// The chart by itself, with all that the page puts around it.
function savedChart(chart) {
  const holder = document.createElement('div');
  const instance = echarts.init(holder, null, { renderer: 'svg', width: SAVED_PX, height: chart.height });
  instance.setOption(optionOf(chart, SAVED_PX));
  const legend = chart.legend.filter((series) => chart.shown[series.name]);
  const svg = framed(holder.querySelector('svg').cloneNode(true), chart.title, legend, chart.xName);
  instance.dispose();
  return svg;
}

// Separate from addChart, because a chart's width is known only when its neighbours are there.
function drawCharts(root) {
  root.querySelectorAll('.chart').forEach((element) => element.draw());
}

function clearCharts(root) {
  root.querySelectorAll('.chart').forEach((element) => echarts.dispose(element));
  root.replaceChildren();
}

// A chart of named series over named categories. series: [{name, data, ...look}]
function addCategoryChart(parent, chart) {
  const { id, title, corner, categoryName, categories, series, unit, across = false, scale = false } = chart;
  const barsInRow = series[0]?.type === 'bar' && !series[0].stack ? series.length : 1;
  addChart(parent, {
    id,
    title,
    xName: across ? unit : categoryName,
    height: across ? 46 + Math.max(40, 12 * barsInRow + 12) * categories.length : 260,
    legend: chart.legend === false ? [] : series,
    option: (width) => {
      const room = across ? 0.3 * width : (width - 80) / categories.length;
      const names = nameAxis(categories, room, { inverse: across });
      if (!across && room < 8 * CHARACTER_PX) {
        names.axisLabel = { color: '#1c2430', rotate: 60, hideOverlap: true, formatter: (name) => shorten(name, 16) };
      }
      const values = valueAxis({ scale, splitNumber: across && width < NARROW_PX ? 3 : 5 });
      return {
        xAxis: across ? values : names,
        yAxis: across ? { ...names, splitLine: { show: scale, lineStyle: { color: '#e8ecf1' } } } : values,
        series: series.map((one) => (!across && room / series.length < 30 ? { ...one, label: { show: false } } : one)),
        tooltip: {
          trigger: 'axis',
          axisPointer: { type: 'shadow' },
          formatter: (items) => tip(items[0].name, items.map((item) => [item.seriesName, figure(item.value)])),
        },
      };
    },
    numbers: () => chart.table ?? ({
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
