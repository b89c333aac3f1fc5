// Drawings as SVG files, and tables as CSV files.

const NUMBER = String.raw`([-+]?[\d,]+(?:\.\d+)?)`;

// Cells that hold several numbers, and what each one after the first adds to its column's name.
const COMPOUNDS = [
  [`${NUMBER}(?: ± ${NUMBER})?`, ['±']],
  [`${NUMBER}(?: to ${NUMBER})?`, ['up to']],
  [`${NUMBER}(?: \\(${NUMBER} to ${NUMBER}\\))?`, ['lowest', 'highest']],
  [`${NUMBER}(?: \\(${NUMBER}(?: ± ${NUMBER})?\\))?`, ['change', 'change ±']],
].map(([pattern, parts]) => ({ pattern: new RegExp(`^(?:${pattern})?$`), parts }));

function save(text, type, name, extension) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = `${[name, document.body.dataset.view].filter(Boolean).join(' ').replace(/[^\p{L}\p{N}._-]+/gu, '-')}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// A spreadsheet would run text that starts like a formula.
const csvText = (text) => `"${(/^[=+\-@\t\r]/.test(text) ? "'" : '') + text.replaceAll('"', '""')}"`;

// One column of the page as columns of the file, with a plain number in each cell.
function csvColumns(name, cells) {
  const compound = COMPOUNDS.find(({ pattern }) => cells.every((cell) => pattern.test(cell)));
  if (!compound) return [[name, ...cells].map(csvText)];
  return [name, ...compound.parts.map((part) => `${name} ${part}`)]
    .map((title, i) => [csvText(title), ...cells.map((cell) => (cell.match(compound.pattern)[i + 1] ?? '').replace(/[+,]/g, ''))])
    .filter((column, i) => i === 0 || column.slice(1).some(Boolean));
}

function saveCsv(table, name) {
  const columns = table.header.flatMap((title, i) => csvColumns(title, table.rows.map((row) => row[i])));
  const lines = columns[0].map((_, line) => `${columns.map((column) => column[line]).join(',')}\r\n`);
  // Excel takes a file for UTF-8 only if it has the mark.
  save(`\ufeff${lines.join('')}`, 'text/csv', name, 'csv');
}

function saveSvg(svg, name) {
  save(new XMLSerializer().serializeToString(svg), 'image/svg+xml', name, 'svg');
}

// A drawing under its title and legend, and above the name of its axis.
function framed(drawing, title, legend, xName) {
  const width = Math.max(SAVED_PX, Number(drawing.getAttribute('width')));
  const svg = addShape(document.createElement('div'), 'svg', { width, 'font-family': 'sans-serif', 'font-size': 13 });
  addShape(svg, 'rect', { width: '100%', height: '100%', fill: '#fff' });
  addShape(svg, 'text', { x: 8, y: 20, 'font-weight': 600, 'font-size': 15 }, title);
  let [x, y] = [8, 30];
  if (document.body.dataset.view) {
    addShape(svg, 'text', { x, y: 38, fill: MUTED }, document.body.dataset.view);
    y += 18;
  }
  legend.forEach((series) => {
    const length = 50 + 7 * series.name.length;
    if (x > 8 && x + length > width) [x, y] = [8, y + 22];
    const item = addShape(svg, 'g', { transform: `translate(${x} ${y})` });
    addSwatch(item, series);
    addShape(item, 'text', { x: 34, y: 12 }, series.name);
    x += length;
  });
  const top = y + (legend.length ? 22 : 0);
  const bottom = top + Number(drawing.getAttribute('height'));
  drawing.removeAttribute('style');
  drawing.setAttribute('y', top);
  svg.appendChild(drawing);
  if (xName) addShape(svg, 'text', { x: width / 2, y: bottom + 16, 'text-anchor': 'middle', fill: MUTED }, xName);
  svg.setAttribute('height', bottom + 26);
  svg.setAttribute('viewBox', `0 0 ${width} ${bottom + 26}`);
  return svg;
}
