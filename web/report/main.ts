// The report. Its title and answer are in the HTML already; the rest is drawn from the data beside them.

import "uplot/dist/uPlot.min.css";
import "./style.css";

import { section, show } from "./dom";
import { diagramSection, lineSection, mapSection, zoneSection } from "./measures";
import { flowSection, groupSection } from "./movement";
import { alertSection, auditSection, caveats, headlines, methodSection, timelineSection } from "./overview";
import { player } from "./player";
import { simulationSection } from "./simulation";

show(
  headlines(),
  caveats(),
  simulationSection(),
  alertSection(),
  flowSection(),
  timelineSection(),
  section("playback", "Plan view", player()),
  mapSection(),
  groupSection(),
  lineSection(),
  zoneSection(),
  diagramSection(),
  auditSection(),
  methodSection(),
);
