// Lays the page out from the embedded data.

const report = JSON.parse(document.getElementById('data').textContent);
const header = document.querySelector('header');
const main = document.querySelector('main');

function addProblems(id, title, problems) {
  if (!problems.rows.length) return;
  const section = addSection(main, id, title);
  addTable(section, problems);
  problems.notes.forEach((note) => add(section, 'p', note, 'note'));
  const alert = add(header, 'p', `${problems.summary} `, 'alert');
  add(alert, 'a', 'See which.').href = `#${id}`;
}

function addView(holder, view) {
  if (report.views.length > 1 && view.finding) add(holder, 'p', view.finding).id = 'view-finding';
  addCurves(holder, view);
  addRanking(holder, view, report.baseline);
  addWaits(holder, view);
  addStages(holder, view);
  addLoad(holder, view);
  addIdle(holder, view);
  addUnplaced(holder, view, report.sizes);
  addPhases(holder, view);
  addMap(holder, view);
}

function addViews() {
  const views = add(main, 'div');
  const chooser = report.views.length > 1 ? add(views, 'div') : null;
  const holder = add(views, 'div');
  if (chooser) {
    chooser.id = 'chooser';
    addSelect(chooser, 'view', 'Setting', report.views.map((view) => view.label), (index) => {
      const { scrollY } = window;
      clearCharts(holder);
      addView(holder, report.views[index]);
      drawCharts(holder);
      window.scrollTo(0, scrollY);
    });
    if (report.viewsNote) add(chooser, 'div', report.viewsNote, 'note');
  }
  if (report.views.length) addView(holder, report.views[0]);
}

add(header, 'p', report.facts, 'note');
if (report.unfinished) add(header, 'p', report.unfinished, 'alert');
addViews();
addOverview(main, report.overview);
addAxes(main, report.axes);
addProblems('failures', 'Failed runs', report.failures);
addProblems('warnings', 'Warnings', report.warnings);
add(add(main, 'section'), 'p', `Simulated by gpusweep ${report.version}. Drawn with Apache ECharts.`, 'note');
drawCharts(main);
window.addEventListener('resize', () => drawCharts(main));
