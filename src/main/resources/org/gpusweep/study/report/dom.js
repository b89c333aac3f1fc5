// Page building. Text enters the page only as text nodes, so a name can never become markup.

function add(parent, tag, text, className) {
  const element = document.createElement(tag);
  if (text != null) element.textContent = text;
  if (className) element.className = className;
  return parent.appendChild(element);
}

function addSection(parent, id, title, note) {
  const section = add(parent, 'section');
  section.id = id;
  add(section, 'h2', title);
  if (note) add(section, 'p', note, 'note');
  return section;
}

// table: {header, rows} of strings. Columns that hold only figures are set flush right.
function addTable(parent, table) {
  const numeric = table.header.map((_, column) =>
    table.rows.every((row) => /^([-+]?\d([-+\d.,()± ]|to)*)?$/.test(row[column])));
  const element = add(add(parent, 'div', null, 'scroll'), 'table');
  const addRow = (part, tag, cells) => {
    const row = add(part, 'tr');
    cells.forEach((cell, column) => add(row, tag, cell, numeric[column] ? 'number' : ''));
  };
  addRow(add(element, 'thead'), 'th', table.header);
  const body = add(element, 'tbody');
  table.rows.forEach((row) => addRow(body, 'td', row));
}

function addSelect(parent, id, label, choices, onChange) {
  const select = add(add(parent, 'label', label), 'select');
  select.id = id;
  choices.forEach((choice) => add(select, 'option', choice));
  select.addEventListener('change', () => onChange(select.selectedIndex));
}

function figure(value, digits = 2) {
  return value == null ? '' : value.toLocaleString('en-US', { maximumFractionDigits: digits });
}

// Keeps both ends, since long names tend to differ at the end.
function shorten(text, length) {
  const half = Math.floor(length / 2);
  return text.length <= length ? text : text.slice(0, half - 1) + '…' + text.slice(-half);
}
