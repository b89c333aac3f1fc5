// A cluster's GPUs at one moment: a tile for each node, and a cell for each of its GPUs.

// Darker where more is wrong, so the map reads in grey as well.
const GPU_STATES = {
  allocated: { name: 'Allocated', color: '#dbe7f1' },
  usable: { name: 'Idle and usable', color: '#56b4e9' },
  idle: { name: 'Idle', color: '#e69f00' },
  stranded: { name: 'Stranded', color: '#c4500a' },
  down: { name: 'Down', color: '#222222' },
};
const STRANDED_BY = {
  cordoned: 'the node is cordoned',
  excluded: 'no GPU pod may go to the node',
  cpu: 'no CPU is left',
  memory: 'no memory is left',
  layout: 'the pieces left fit no pod',
  other: 'pod slots, ports or rules are in the way',
};
const MAX_NAMED_NODES = 240;

// Shares a node's figures out over its GPUs. The smallest free pieces are the first to be stranded.
function mapNode([name, model, downMilli, unusable, cause, ...free]) {
  let downCells = Math.round(downMilli / 1000);
  let left = Math.max(0, unusable - downMilli);
  const cells = free.map((milli) => ({ allocated: 1000 - milli, usable: 0, idle: 0, stranded: 0, down: 0, milli }));
  [...cells].reverse().sort((a, b) => a.milli - b.milli).forEach((cell) => {
    if (cell.milli === 0 && downCells-- > 0) Object.assign(cell, { allocated: 0, down: 1000 });
    const lost = Math.min(left, cell.milli);
    left -= lost;
    cell[cause === 'down' ? 'down' : 'stranded'] += lost;
    cell[unusable == null ? 'idle' : 'usable'] = cell.milli - lost;
  });
  const gpus = Object.fromEntries(Object.keys(GPU_STATES)
    .map((state) => [state, cells.reduce((sum, cell) => sum + cell[state], 0) / 1000]));
  return { name, model, cells, gpus, why: gpus.stranded > 0 ? STRANDED_BY[cause] : '' };
}

function describeNode(node) {
  const parts = Object.entries(GPU_STATES).filter(([state]) => node.gpus[state] > 0)
    .map(([state, { name }]) => `${figure(node.gpus[state])} ${name.toLowerCase()}`);
  return `${node.name}${node.model ? ` (${node.model})` : ''}: ${parts.join(', ')}${node.why ? `; ${node.why}` : ''}.`;
}

// Gives the drawing, its number of columns, and where a node's tile lies.
function drawMap(parent, nodes, width) {
  const named = nodes.length <= MAX_NAMED_NODES;
  const most = Math.max(...nodes.map((node) => node.cells.length));
  const perRow = Math.min(most, 8);
  const [pitch, label, gap] = named ? [14, 15, 12] : [7, 0, 5];
  const longest = named ? Math.min(24, Math.max(...nodes.map((node) => node.name.length))) : 0;
  const tileWidth = Math.max(perRow * pitch, longest * CHARACTER_PX) + gap;
  const tileHeight = label + Math.ceil(most / perRow) * pitch + gap / 2;
  const columns = Math.max(1, Math.floor(width / tileWidth));
  const height = Math.ceil(nodes.length / columns) * tileHeight + 4;
  const tileOf = (i) => ({ x: (i % columns) * tileWidth + 1, y: Math.floor(i / columns) * tileHeight + 1, width: tileWidth - 2, height: tileHeight });
  const svg = addShape(parent, 'svg', { width, height, viewBox: `0 0 ${width} ${height}`, 'font-size': 11 });
  const paths = Object.fromEntries(Object.keys(GPU_STATES).map((state) => [state, '']));
  const side = pitch - (named ? 2 : 1);
  nodes.forEach((node, i) => {
    const { x, y } = tileOf(i);
    if (named) addShape(svg, 'text', { x: x + 2, y: y + 12, fill: '#1c2430' }, shorten(node.name, 24));
    node.cells.forEach((cell, device) => {
      let top = y + 1 + label + Math.floor(device / perRow) * pitch;
      Object.keys(paths).reverse().filter((state) => cell[state] > 0).forEach((state) => {
        const part = (side * cell[state]) / 1000;
        paths[state] += `M${x + 2 + (device % perRow) * pitch} ${top}h${side}v${part}h${-side}z`;
        top += part;
      });
    });
  });
  Object.entries(paths).forEach(([state, d]) => addShape(svg, 'path', { d, fill: GPU_STATES[state].color, class: state }));
  return { svg, columns, tileOf, at: (x, y) => (x < columns * tileWidth ? Math.floor(y / tileHeight) * columns + Math.floor(x / tileWidth) : -1) };
}

function addMapFigure(parent, map, title) {
  const lost = (node) => node.gpus.down + node.gpus.stranded + node.gpus.idle;
  const nodes = map.nodes.map(mapNode).sort((a, b) => lost(b) - lost(a));
  const total = (state) => nodes.reduce((sum, node) => sum + node.gpus[state], 0);
  const states = Object.keys(GPU_STATES).filter((state) => total(state) > 0);
  const keys = states.map((state) =>
    ({ type: 'bar', pattern: 0, color: GPU_STATES[state].color, name: `${GPU_STATES[state].name}: ${figure(total(state), 1)}` }));
  const caption = title + (nodes.length < map.gpuNodes ? `, the first ${nodes.length} of ${map.gpuNodes} nodes by name` : '');
  const box = add(parent, 'figure', null, 'map');
  add(box, 'figcaption', caption);
  const legend = add(box, 'div', null, 'legend');
  keys.forEach((key) => {
    const item = add(legend, 'span');
    addSwatch(item, key);
    add(item, 'span', key.name);
  });
  if (nodes.length > MAX_NAMED_NODES && lost(nodes[0]) > 0) {
    add(box, 'p', `Most is lost on ${nodes.slice(0, 5).filter(lost).map((node) => `${node.name} (${figure(lost(node), 1)})`).join(', ')}.`);
  }
  const readout = add(box, 'p', 'Point at a node, or move to the map and use the arrow keys.', 'note readout');
  readout.setAttribute('aria-live', 'polite');
  const element = Object.assign(add(box, 'div', null, 'chart'), { id: 'gpus', tabIndex: 0 });
  element.setAttribute('role', 'application');
  element.setAttribute('aria-label', `${caption}. The arrow keys go from node to node.`);
  let drawn;
  let cursor;
  let current = 0;
  const point = (index) => {
    if (!nodes[index]) return;
    current = index;
    cursor?.remove();
    cursor = addShape(drawn.svg, 'rect', { ...drawn.tileOf(index), fill: 'none', stroke: COLOURS[0], 'stroke-width': 2 });
    readout.textContent = describeNode(nodes[index]);
  };
  element.draw = () => {
    element.replaceChildren();
    drawn = drawMap(element, nodes, element.clientWidth);
  };
  ['pointermove', 'pointerdown'].forEach((type) => element.addEventListener(type, (event) => {
    const { left, top } = element.getBoundingClientRect();
    point(drawn.at(event.clientX - left, event.clientY - top));
  }));
  element.addEventListener('focus', () => point(current));
  element.addEventListener('keydown', (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -drawn.columns, ArrowDown: drawn.columns }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    point(current + step);
    cursor.scrollIntoView({ block: 'nearest' });
  });
  addTools(box, 'map', caption, () => framed(drawMap(document.createElement('div'), nodes, SAVED_PX).svg, caption, keys), () => ({
    header: ['Node', 'Model', ...states.map((state) => GPU_STATES[state].name), 'Stranded because'],
    rows: nodes.map((node) => [node.name, node.model, ...states.map((state) => figure(node.gpus[state], 3)), node.why]),
  }));
}

const MAP_NOTE = 'A cell is one GPU, and a group of cells is a node. Stranded GPUs are idle, but no pod like '
  + 'the cluster’s own fits there. The nodes that lose most come first.';

// Gives a function that shows the map which the address names.
function addMap(parent, view) {
  const series = view.series.filter((one) => one.map?.nodes.length && !(view.queued && one.map.peak_s == null));
  const leftOut = view.series.some((one) => one.mapLeftOut);
  if (!view.hasGpus) return () => {};
  const section = addSection(parent, 'map', 'Map of the GPUs', series.length ? MAP_NOTE : '');
  if (leftOut) add(section, 'p', 'Some maps are left out to keep this page small. The nodes table has them all.', 'note');
  if (!series.length) {
    const anew = view.series.some((one) => one.map) ? ' --out NEW-FOLDER' : '';
    const hint = leftOut ? null : add(section, 'p', 'These runs did not keep what a map needs. To get one, run this and write the report again: ');
    if (hint) add(hint, 'code', `${data.repeat} --keep nodes${anew}`);
    return () => {};
  }
  const select = addSelect(add(section, 'p'), 'map', view.by, series.map((one) => one.name));
  const holder = add(section, 'div');
  let shown;
  return () => {
    select.selectedIndex = Math.max(0, series.findIndex((one) => one.name === chosen('map')));
    if (shown === series[select.selectedIndex]) return;
    shown = series[select.selectedIndex];
    const [seconds, unit] = timeUnit(shown.map.peak_s);
    const when = view.queued ? `at its fullest, after ${figure(shown.map.peak_s / seconds, 1)} ${unit}` : 'at the end';
    holder.replaceChildren();
    addMapFigure(holder, shown.map, `With ${shown.name} and seed ${shown.map.seed}, ${when}`);
    drawCharts(holder);
  };
}
