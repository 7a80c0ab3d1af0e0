#pragma once
/// \file
/// The report's style sheet and script.

namespace swanmatch::cli {

inline constexpr const char* report_style = R"css(
:root { color-scheme: light dark; --ink: #1d2430; --soft: #5a6575; --page: #fff; --card: #f4f6f9; --rule: #d8dde5;
        --common: #8a96a8; --first: #d55e00; --second: #0072b2; --good: #00825e; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6eaf0; --soft: #a3adbb; --page: #14181f; --card: #1e242e; --rule: #353e4c;
          --first: #ff9445; --second: #56b4e9; --good: #2fc79b; } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--page); max-width: 64rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; } h2 { font-size: 1.15rem; margin: 2.2rem 0 .4rem; }
p, figcaption, small { color: var(--soft); } p { margin: .4rem 0; }
#verdict { border-left: .4rem solid var(--first); background: var(--card); padding: .6rem 1rem; }
#verdict.related { border-color: var(--good); } #verdict p { color: var(--ink); font-size: 1.2rem; }
.cards, .graphs { display: grid; gap: .8rem; margin: .8rem 0; grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr)); }
.graphs { grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); }
.cards div, figure, pre { background: var(--card); border-radius: .4rem; padding: .7rem 1rem; margin: 0; }
.cards b { display: block; font-size: 1.5rem; } pre { white-space: pre-wrap; margin: .5rem 0; }
svg { width: 100%; display: block; } svg text { fill: var(--soft); font-size: 13px; text-anchor: middle; }
rect { fill: var(--second); } line { stroke: currentColor; } line.common { opacity: .6; }
circle { fill: var(--ink); stroke: var(--card); } circle.alone { fill: var(--card); stroke: var(--ink); }
.common { color: var(--common); } .first { color: var(--first); } .second { color: var(--second); }
.scroll { max-height: 26rem; overflow: auto; border: 1px solid var(--rule); border-radius: .4rem; }
table { border-collapse: collapse; width: 100%; table-layout: fixed; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: .25rem .8rem; border-bottom: 1px solid var(--rule); white-space: pre-wrap;
         unicode-bidi: isolate; }
th { position: sticky; top: 0; background: var(--card); }
input { font: inherit; width: 100%; box-sizing: border-box; padding: .4rem .8rem; margin: .3rem 0; }
)css";

// The rows wait in a template, which the browser does not lay out, and only those that are found are shown.
inline constexpr const char* report_script = R"js(
const search = document.getElementById("search");
const rows = [...document.getElementById("all-pairs").content.children].map(
  row => ({row, names: [0, 1].map(k => row.cells[k].textContent.toLowerCase())}));
function show() {
  const wanted = search.value.trim().toLowerCase();
  const found = rows.filter(r => r.names.some(name => name.includes(wanted)));
  found.sort((r, s) => s.names.includes(wanted) - r.names.includes(wanted));
  const shown = found.slice(0, 1000);
  document.getElementById("pairs").replaceChildren(...shown.map(r => r.row.cloneNode(true)));
  document.getElementById("count").textContent = `Showing ${shown.length} of ${found.length} pairs found.`;
}
search.addEventListener("input", show);
show();
)js";

}  // namespace swanmatch::cli
