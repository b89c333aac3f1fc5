// How series are told apart: in marker, dash and pattern as well as in colour.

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
  const pattern = style % PATTERNS.length;
  const decal = { color: HATCH, ...PATTERNS[pattern] };
  return { type: 'bar', color: colourOf(style), pattern, barMaxWidth: 30, itemStyle: { decal } };
}

const MARKER_PATHS = {
  circle: 'M10 7a4 4 0 1 0 8 0a4 4 0 1 0-8 0',
  rect: 'M10 3h8v8h-8z',
  triangle: 'M14 2l5 9H9z',
  diamond: 'M14 2l5 5l-5 5l-5-5z',
};
// In the order of PATTERNS.
const PATTERN_PATHS = ['', 'M0 14L14 0M7 14L21 0M14 14L28 0', 'M4 4h2m5 0h2m5 0h2M7 10h2m5 0h2m5 0h2',
  'M0 0l14 14M7 0l14 14M14 0l14 14', 'M0 4h28M0 10h28', 'M5 0v14M11 0v14M17 0v14M23 0v14', 'M2 4h4m4 0h4m4 0h4M6 10h4m4 0h4m4 0h4'];

// A legend's picture of a series that has one of the looks above.
function addSwatch(parent, series) {
  const svg = addShape(parent, 'svg', { width: 28, height: 14, 'aria-hidden': true });
  if (series.type === 'bar') {
    addShape(svg, 'rect', { width: 28, height: 14, fill: series.color });
    addShape(svg, 'path', { d: PATTERN_PATHS[series.pattern], stroke: HATCH, 'stroke-width': 2 });
    return;
  }
  const { width, type } = series.lineStyle;
  const dashes = Array.isArray(type) ? type.join(' ') : 'none';
  addShape(svg, 'path', { d: 'M0 7h28', stroke: series.color, 'stroke-width': width, 'stroke-dasharray': dashes });
  const shape = series.symbol.replace('empty', '').toLowerCase();
  const fill = series.symbol.startsWith('empty') ? '#fff' : series.color;
  addShape(svg, 'path', { d: MARKER_PATHS[shape], stroke: series.color, fill });
}
