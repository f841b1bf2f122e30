// The report of `throng count`. All of its content is in the HTML.

import "../report/style.css";
import "./style.css";
