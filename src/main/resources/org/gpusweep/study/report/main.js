// Lays a report out from the embedded data.

function addProblems(id, title, problems) {
  if (!problems.rows.length) return;
  const section = addSection(main, id, title);
  section.tabIndex = -1;
  addTable(section, problems);
  // A link to the section would replace the choices in the address.
  addButton(add(header, 'p', `${problems.summary} `, 'alert'), 'See which.', () => section.focus());
}

function addFinding(holder, view) {
  const box = addSection(holder, 'view-finding', `With ${view.label}`);
  add(box, 'p', view.finding.headline);
  if (view.finding.certainty) add(box, 'p', `How sure it is: ${view.finding.certainty}`);
  if (view.finding.cost) add(box, 'p', `${view.finding.costTitle}: ${view.finding.cost}`);
  view.finding.steps.forEach((step) => {
    const paragraph = add(box, 'p', `${step.text} `);
    if (step.command) add(paragraph, 'code', step.command);
  });
}

// Gives a function that shows the map which the address names.
function addView(holder, view) {
  if (view.finding) addFinding(holder, view);
  addRanking(holder, view);
  addDescheduling(holder, view);
  addGroups(holder, view, 'tenants', 'What each tenant gains or loses', 'Tenant',
    'A tenant is a team, queue or namespace. Its waits run from a job’s arrival to its first start.');
  addWaits(holder, view);
  addGroups(holder, view, 'sizes', 'Waits by size of pod', 'Size',
    'A mean over all pods hides it if large ones wait far longer than small ones.');
  addStages(holder, view);
  addLoad(holder, view);
  // These are of the first pass, which is the same on every line if only later phases differ.
  if (!view.metric.afterFirstPass) {
    addCurves(holder, view);
    addIdle(holder, view);
    addUnplaced(holder, view, data.sizes);
  }
  addPhases(holder, view);
  return addMap(holder, view);
}

function addViews() {
  const views = add(main, 'div');
  const chooser = data.views.length > 1 ? Object.assign(add(views, 'div'), { id: 'chooser' }) : null;
  const labels = data.views.map((view) => view.label);
  const select = chooser && addSelect(chooser, 'setting', 'Setting', labels);
  if (data.viewsNote) add(chooser, 'div', data.viewsNote, 'note');
  const unknown = add(views, 'p', null, 'alert');
  const holder = add(views, 'div');
  let shown = -1;
  let showMap;
  const follow = () => {
    const index = Math.max(0, labels.indexOf(chosen('setting')));
    unknown.hidden = chosen('setting') == null || labels.includes(chosen('setting'));
    unknown.textContent = `This page has no setting “${chosen('setting')}”, so it shows its first.`;
    if (select) select.selectedIndex = index;
    const { scrollY } = window;
    if (index !== shown) {
      shown = index;
      if (select) {
        document.body.dataset.view = labels[index];
        document.title = `${labels[index]} · gpusweep report`;
      }
      clearCharts(holder);
      showMap = addView(holder, data.views[index]);
      drawCharts(holder);
    }
    showMap();
    window.scrollTo(0, scrollY);
  };
  follow();
  ['hashchange', 'pageshow'].forEach((type) => window.addEventListener(type, follow));
}

addTradeOffs(main, data.tradeOffs);
if (data.views.length) addViews();
addOverview(main, data.overview);
addAxes(main, data.axes);
addProblems('failures', 'Failed runs', data.failures);
addProblems('warnings', 'Warnings', data.warnings);
add(header, 'p', data.facts, 'note');
finishPage('Simulated');
