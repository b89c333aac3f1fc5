// What holds across settings: each policy's record, and the effect of each other axis.

function addOverview(parent, tables) {
  if (!tables.length) return;
  const section = addSection(parent, 'overview', 'Across all settings');
  tables.forEach((table) => addTable(section, table));
}

function addAxes(parent, axes) {
  if (!axes.length) return;
  const section = addSection(parent, 'axes', 'What else changes the result',
    'Each mark is a mean over seeds, and then over whatever else differs between the runs.');
  const figures = add(section, 'div', null, axes.some((axis) => axis.values.length > 8) ? '' : 'figures');
  axes.forEach((axis, index) => addCategoryChart(figures, {
    id: `axis-${index}`,
    title: `${axis.metric.title} by ${axis.name}${axis.remark}`,
    corner: axis.name,
    categoryName: axis.numeric ? axis.name : '',
    categories: axis.values,
    across: !axis.numeric,
    scale: true,
    series: axis.series.map((one) => ({
      ...(axis.numeric ? lineLook(one.style) : dotLook(one.style)),
      name: one.name,
      data: one.means,
    })),
  }));
}
