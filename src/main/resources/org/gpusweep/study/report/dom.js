// Page building. Text enters the page only as text nodes, so a name can never become markup.

const SVG = 'http://www.w3.org/2000/svg';
const data = JSON.parse(document.getElementById('data').textContent);
const header = document.querySelector('header');
const main = document.querySelector('main');

function add(parent, tag, text, className) {
  const element = document.createElement(tag);
  if (text != null) element.textContent = text;
  if (className) element.className = className;
  return parent.appendChild(element);
}

function addShape(parent, tag, attributes, text) {
  const shape = document.createElementNS(SVG, tag);
  Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, value));
  if (text != null) shape.textContent = text;
  return parent.appendChild(shape);
}

function addButton(parent, text, onClick) {
  const button = add(parent, 'button', text);
  button.type = 'button';
  button.addEventListener('click', onClick);
  return button;
}

function addSection(parent, id, title, note) {
  const section = add(parent, 'section');
  section.id = id;
  add(section, 'h2', title);
  if (note) add(section, 'p', note, 'note');
  return section;
}

// table: {header, rows, notes} of strings. Columns that hold only figures are set flush right.
function addTable(parent, table, name = parent.closest('section').id) {
  const numeric = table.header.map((_, column) =>
    table.rows.every((row) => /^([-+]?\d([-+\d.,()± ]|to)*)?$/.test(row[column])));
  const element = add(add(parent, 'div', null, 'scroll'), 'table', null, table.header.length > 3 && !parent.closest('details') ? 'cards' : '');
  const addRow = (part, tag, cells) => {
    const row = add(part, 'tr');
    cells.forEach((cell, column) => {
      // What stands in brackets after a figure gets a line of its own, which keeps a table narrow.
      const [value, aside] = numeric[column] && tag === 'td' ? cell.split(/(?= \()/) : [cell];
      const box = add(row, tag, value, numeric[column] ? 'number' : cell.length <= 22 ? 'short' : '');
      box.dataset.label = table.header[column];
      if (aside) add(box, 'small', aside);
    });
  };
  addRow(add(element, 'thead'), 'th', table.header);
  const body = add(element, 'tbody');
  table.rows.forEach((row) => addRow(body, 'td', row));
  table.notes?.forEach((note) => add(parent, 'p', note, 'note'));
  addButton(add(parent, 'div', null, 'tools'), 'Save as CSV', () => saveCsv(table, name))
    .setAttribute('aria-label', `Save as CSV: ${name}`);
}

// What goes under a drawing: a way to save it, and its numbers.
function addTools(box, name, title, drawing, numbers) {
  const details = add(box, 'details');
  add(details, 'summary', 'Show the numbers');
  details.addEventListener('toggle', () => addTable(details, numbers(), name), { once: true });
  addButton(add(box, 'div', null, 'tools beside'), 'Save as SVG', () => saveSvg(drawing(), name))
    .setAttribute('aria-label', `Save as SVG: ${title}`);
}

// The page's address holds every choice, so that Back, a reload and a link show what was chosen.
const chosen = (key) => new URLSearchParams(location.hash.slice(1)).get(key);

function choose(key, value) {
  const choices = new URLSearchParams(location.hash.slice(1));
  choices.set(key, value);
  location.hash = choices.toString();
}

function addSelect(parent, key, label, choices) {
  const select = add(add(parent, 'label', label), 'select');
  select.id = `${key}-list`;
  // A browser would otherwise restore the list by itself, over figures that it does not belong to.
  select.autocomplete = 'off';
  choices.forEach((choice) => add(select, 'option', choice));
  select.addEventListener('change', () => choose(key, choices[select.selectedIndex]));
  return select;
}

function figure(value, digits = 2) {
  return value == null ? '' : value.toLocaleString('en-US', { maximumFractionDigits: digits });
}

// Keeps both ends, since long names tend to differ at the end.
function shorten(text, length) {
  const half = Math.floor(length / 2);
  return text.length <= length ? text : text.slice(0, half - 1) + '…' + text.slice(-half);
}

// The largest unit in which a time of this size is still several: [its seconds, its name].
function timeUnit(seconds) {
  return [[86400, 'days'], [3600, 'hours'], [60, 'minutes']].find(([length]) => seconds >= 5 * length) || [1, 'seconds'];
}

function finishPage(verb) {
  add(add(main, 'section'), 'p', `${verb} by gpusweep ${data.version}. Charts are drawn with Apache ECharts.`, 'note');
  drawCharts(main);
  window.addEventListener('resize', () => drawCharts(main));
}
